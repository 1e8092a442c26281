// The proof of the machine code starts this program again, and Linux cannot start one for Arm without QEMU.
process.execPath = `${__dirname}/node`;
