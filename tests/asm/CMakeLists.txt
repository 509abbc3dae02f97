vcop_tests(asm vcop_asm)
