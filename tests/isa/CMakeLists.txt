vcop_tests(isa
  issue_test.cpp
  table_test.cpp
  transfer_test.cpp
)
target_link_libraries(isa_tests PRIVATE vcop_isa vcop_io vcop_test_support)
