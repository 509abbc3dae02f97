add_subdirectory(plain)
vcop_tests(programs vcop_cli vcop_plain)
