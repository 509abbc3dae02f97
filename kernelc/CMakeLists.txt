find_package(Boost 1.74 REQUIRED COMPONENTS filesystem thread wave)

vcop_library(kernelc
  compile.cpp
  codegen/assignment.cpp
  codegen/colouring.cpp
  codegen/generate_code.cpp
  codegen/interference.cpp
  codegen/liveness.cpp
  codegen/loads.cpp
  codegen/refusals.cpp
  codegen/register_allocator.cpp
  codegen/reorder.cpp
  codegen/selection.cpp
  codegen/values.cpp
  lower/accesses.cpp
  lower/address.cpp
  lower/call_checks.cpp
  lower/command_builder.cpp
  lower/distributions.cpp
  lower/lower.cpp
  lower/memory_rules.cpp
  lower/operation_patterns.cpp
  lower/operations.cpp
  lower/parameter.cpp
  lower/parameter_block.cpp
  lower/round_sat.cpp
  lower/scalar.cpp
  lower/scalar_lowering.cpp
  lower/scope.cpp
  lower/tables.cpp
  lower/vector_rules.cpp
  syntax/ast.cpp
  syntax/condition.cpp
  syntax/files.cpp
  syntax/logical_lines.cpp
  syntax/macro_tracker.cpp
  syntax/parse.cpp
  syntax/parse_expression.cpp
  syntax/preprocess.cpp
  syntax/token_stream.cpp
)
# Wave is slow to compile, so a change to another file should not compile it again.
set_source_files_properties(syntax/preprocess.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(vcop_kernelc PUBLIC vcop_link PRIVATE Boost::filesystem Boost::thread Boost::wave)
