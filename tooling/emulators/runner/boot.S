// From the processor's reset to 64-bit mode with AVX-512, and the way in from exceptions.
#define ROM 0xf0000
// Places in low memory, which starts as zeros.
#define PAGE_TABLES 0x1000
#define SEGMENTS 0x4000
#define TASK 0x5000
#define EXCEPTION_STACK 0x40000
#define STACK 0x80000

  .section .reset, "ax"
  .code16
  ljmp $ROM >> 4, $0

  .section .boot, "ax"
reset:
  lgdtl %cs:segmentsInRom - reset
  mov $0x33, %eax  // Protection and the FPU, with caches on.
  mov %eax, %cr0
  ljmpl $0x08, $protected

  .code32
protected:
  mov $0x18, %eax
  mov %eax, %ds
  mov %eax, %es
  mov %eax, %ss
  movl $PAGE_TABLES + 0x1003, PAGE_TABLES
  movl $PAGE_TABLES + 0x2003, PAGE_TABLES + 0x1000
  mov $PAGE_TABLES + 0x2000, %edi
  mov $0x83, %eax  // A writable page of 2 MiB.
1:
  mov %eax, (%edi)
  add $8, %edi
  add $1 << 21, %eax
  cmp $PAGE_TABLES + 0x3000, %edi
  jb 1b
  mov $PAGE_TABLES, %eax
  mov %eax, %cr3
  mov $0x40620, %eax  // Long addresses, SSE and XSAVE.
  mov %eax, %cr4
  mov $0xc0000080, %ecx
  rdmsr
  or $0x100, %eax  // Long mode.
  wrmsr
  mov $0x80000033, %eax  // Paging.
  mov %eax, %cr0
  ljmp $0x10, $long

  .code64
long:
  mov $STACK, %esp
  xor %ecx, %ecx
  xor %edx, %edx
  mov $0xe7, %eax  // All the state of AVX-512.
  xsetbv
  // Loading a task writes to its segment, so the table moves out of the ROM.
  mov $segments, %esi
  mov $SEGMENTS, %edi
  mov $segmentsInRom - segments, %ecx
  rep movsb
  lgdt segmentsInRam
  movq $EXCEPTION_STACK, TASK + 36
  mov $0x20, %eax
  ltr %ax
  call start

  .balign 8
segments:
  .quad 0
  .quad 0x00cf9b000000ffff  // 32-bit code.
  .quad 0x00af9b000000ffff  // 64-bit code.
  .quad 0x00cf93000000ffff  // Data.
  .quad 0x0000890000000067 + (TASK << 16), 0
segmentsInRom:
  .word segmentsInRom - segments - 1
  .long segments
segmentsInRam:
  .word segmentsInRom - segments - 1
  .quad SEGMENTS

// Each pushes an error code if the processor has not, and then the number for `onFault`.
  .balign 16
  .globl exceptionEntries
exceptionEntries:
  .set exception, 0
  .rept 32
  .balign 16
  .if !(0x60227d00 >> exception & 1)
  push $0
  .endif
  .set exception, exception + 1
  push $exception
  jmp handle
  .endr

// The C code leaves the vector registers alone.
handle:
  .irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
  push %\name
  .endr
  mov 72(%rsp), %rdi
  mov 88(%rsp), %rsi
  // Only a page fault has an address.
  mov %cr2, %rdx
  xor %eax, %eax
  mov %rax, %cr2
  call onFault
  .irp name, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
  pop %\name
  .endr
  add $16, %rsp
  iretq
