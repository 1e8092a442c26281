// `enter` of runner.h.
#define VECTORS loaded + 256

.macro eachGeneral action
  .set offset, 0
  .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
  \action %\name, loaded+offset(%rip)
  .set offset, offset + 8
  .endr
.endm
.macro load register, place
  mov \place, \register
.endm

  .lcomm target, 8
  .lcomm ownStack, 8

  .text
  .globl enter
enter:
  .irp name, rbx, rbp, r12, r13, r14, r15
  push %\name
  .endr
  mov %rdi, target(%rip)
  mov %rsp, ownStack(%rip)
#ifdef WITH_AVX512
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
  vbroadcasti32x4 VECTORS + 16 * \n(%rip), %zmm\n
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  kmovq VECTORS + 8 * \n(%rip), %k\n
  .endr
#else
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  vbroadcasti128 VECTORS + 16 * \n(%rip), %ymm\n
  .endr
#endif
  eachGeneral load
  call *target(%rip)
  eachGeneral mov
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  vmovdqu %xmm\n, VECTORS + 16 * \n(%rip)
  .endr
  vzeroupper
  mov ownStack(%rip), %rsp
  .irp name, r15, r14, r13, r12, rbp, rbx
  pop %\name
  .endr
  ret
