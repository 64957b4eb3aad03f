// Defines an AIR through the C ABI. spillway/air.h documents each call, and the same calls in
// either language give the same key.
//
// Errors are deferred: the first usage error or allocation failure is recorded, and spillway_setup
// or spillway_air_save returns it. One thread at a time may add to an AIR.
#ifndef SPILLWAY_C_AIR_H_
#define SPILLWAY_C_AIR_H_

#include <stddef.h>
#include <stdint.h>

#include "spillway/c/verifier.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spillway_air spillway_air;

// Handles that are valid only for the AIR that returned them.
typedef uint32_t spillway_table;
typedef uint32_t spillway_expr;

// Returns null if allocation fails. The calls below treat a null AIR as a usage error.
spillway_air* spillway_air_new(void);
void spillway_air_free(spillway_air* air);

// Load and save an AIR file, in the format of docs/formats.md.
spillway_code spillway_air_load(const uint8_t* bytes, size_t size, spillway_air** air,
                                spillway_error* error);
spillway_code spillway_air_save(const spillway_air* air, spillway_bytes* bytes,
                                spillway_error* error);

spillway_table spillway_add_table(spillway_air* air, const char* name);
spillway_bus spillway_add_bus(spillway_air* air, const char* name, int32_t width);
void spillway_set_height(spillway_air* air, spillway_table table, uint64_t rows);
void spillway_allow_splitting(spillway_air* air, spillway_table table, uint32_t rows_together);

spillway_expr spillway_constant(spillway_air* air, uint64_t value);  // modulo p
spillway_expr spillway_public(spillway_air* air, const char* name);
spillway_expr spillway_column(spillway_air* air, spillway_table table, const char* name);
spillway_expr spillway_preprocessed(spillway_air* air, spillway_table table, const char* name,
                                    const uint64_t* values, size_t count);
spillway_expr spillway_periodic(spillway_air* air, spillway_table table, const char* name,
                                const uint64_t* values, size_t count);

spillway_expr spillway_add(spillway_air* air, spillway_expr a, spillway_expr b);
spillway_expr spillway_sub(spillway_air* air, spillway_expr a, spillway_expr b);
spillway_expr spillway_mul(spillway_air* air, spillway_expr a, spillway_expr b);
spillway_expr spillway_next(spillway_air* air, spillway_expr a);

enum { SPILLWAY_EVERY_ROW, SPILLWAY_TRANSITION, SPILLWAY_FIRST_ROW, SPILLWAY_LAST_ROW };

// Each of `zeros` must vanish on `rows`, which is a value of the enum above.
void spillway_constrain(spillway_air* air, spillway_table table, uint32_t rows, const char* name,
                        const spillway_expr* zeros, size_t count);

// Every row sends or receives `tuple`, `times` times. If `bound` is 0, `times` is a constant or a
// selector, which the library constrains to be 0 or 1. Otherwise, your own constraints must keep
// `times` in [0, bound].
void spillway_send(spillway_air* air, spillway_table table, spillway_bus bus,
                   const spillway_expr* tuple, size_t width, spillway_expr times, uint32_t bound);
void spillway_receive(spillway_air* air, spillway_table table, spillway_bus bus,
                      const spillway_expr* tuple, size_t width, spillway_expr times,
                      uint32_t bound);
void spillway_answer_lookups(spillway_air* air, spillway_table table, spillway_bus bus,
                             const spillway_expr* columns, size_t width);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // SPILLWAY_C_AIR_H_
