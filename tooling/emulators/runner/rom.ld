/* A ROM of 64 KiB, in which the processor starts 16 bytes before the end. Variables start as zeros. */
OUTPUT_FORMAT(binary)
SECTIONS {
  .text 0xf0000 : { *(.boot) *(.text*) *(.rodata*) }
  .reset 0xffff0 : { *(.reset) . = 16; }
  .bss 0x100000 (NOLOAD) : { *(.bss*) }
  /DISCARD/ : { *(.eh_frame .note* .comment) }
}
