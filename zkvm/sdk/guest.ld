/* A guest's memory. Nothing lies below the stack, so an overflow traps. Everything is within 2 GiB,
   which the medany code model needs, and is in a segment, so qemu-riscv64 runs the same file. */
ENTRY(_start)

PHDRS {
  stack PT_LOAD FLAGS(6);
  text PT_LOAD FLAGS(5);
  rodata PT_LOAD FLAGS(4);
  data PT_LOAD FLAGS(6);
  tls PT_TLS;
}

SECTIONS {
  .stack 0x100000 (NOLOAD) : { . += 0xFF00000; __stack_top = .; } :stack

  .text : { *(.text .text.*) } :text

  .rodata : ALIGN(0x1000) { *(.rodata .rodata.* .srodata .srodata.* .data.rel.ro .data.rel.ro.*) } :rodata
  .init_array : ALIGN(8) {
    __init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    __init_array_end = .;
  }

  .data : ALIGN(0x1000) { *(.data .data.* .sdata .sdata.* .got .got.*) } :data

  /* The one thread uses its template in place. */
  . = ALIGN(64);
  __tls_base = .;
  .tdata : { *(.tdata .tdata.*) } :data :tls
  .tbss : { *(.tbss .tbss.*) } :data :tls

  .bss (NOLOAD) : {
    . += SIZEOF(.tbss) + 64;
    *(.sbss .sbss.* .bss .bss.* COMMON)
    . = ALIGN(0x1000);
    __heap_start = .;
    . = ABSOLUTE(0x6FFF0000);
    __heap_end = .;
    __input_start = .;
    . += 0x10000008;
    __input_end = .;
  } :data

  /DISCARD/ : { *(.comment .eh_frame .fini_array .fini_array.* .note .note.*) }
}
