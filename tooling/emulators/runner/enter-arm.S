// `enter` of runner.h. x16 points to the registers, and x30 is the link, so those two are not loaded.
.macro addressOf register, symbol
  adrp \register, \symbol
  add \register, \register, :lo12:\symbol
.endm

.macro eachRegister action
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
  \action x\n, [x16, 8 * \n]
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
  \action q\n, [x16, 256 + 16 * \n]
  .endr
.endm

  .comm own, 768, 16

  .text
  .globl enter
enter:
  addressOf x16, own
  eachRegister str
  mov x1, sp
  stp x30, x1, [x16, 8 * 30]
  mov x30, x0
  addressOf x16, loaded
  ldr x1, [x16, 8 * 31]
  mov sp, x1
  eachRegister ldr
  blr x30
  addressOf x16, loaded
  eachRegister str
  mov x1, sp
  str x1, [x16, 8 * 31]
  addressOf x16, own
  ldp x30, x1, [x16, 8 * 30]
  mov sp, x1
  eachRegister ldr
  ret
