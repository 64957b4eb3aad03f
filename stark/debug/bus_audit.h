// Finds a message that unbalances a bus, in memory that does not grow with the statement.
//
// Tuples are hashed into buckets. A first pass over the traces sums each bucket's multiplicities,
// weighted by hash. Only if a sum is not zero does a second pass list the tuples of such buckets.

#ifndef SPILLWAY_STARK_DEBUG_BUS_AUDIT_H_
#define SPILLWAY_STARK_DEBUG_BUS_AUDIT_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "spillway/prover.h"
#include "stark/debug/instance_view.h"

namespace spillway {

class BusAudit {
 public:
  BusAudit(const ProvingData& data, uint32_t bus, Workspace& host);

  // The first pass: adds the messages of `view` to the buckets.
  absl::Status AddMessages(const InstanceView& view);

  // Returns OK if the bus balances. Call after AddMessages has run on every instance.
  absl::Status CheckBalance(ShardSource& source);

 private:
  struct Bucket {
    Fp sum;
    uint64_t messages = 0;
  };

  void AddMessages(Fp key, Fp multiplicity);
  std::vector<bool> ChooseBuckets() const;

  const ProvingData& data_;
  uint32_t bus_;
  Workspace& host_;
  std::vector<Bucket> buckets_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_DEBUG_BUS_AUDIT_H_
