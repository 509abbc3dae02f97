find_package(Boost 1.74 REQUIRED)

vcop_library(isa
  buffer.cpp
  command.cpp
  descriptors.cpp
  forms.cpp
  formula.cpp
  instruction.cpp
  issue.cpp
  lifetimes.cpp
  operators.cpp
  overlap.cpp
  parameters.cpp
  program.cpp
  register_word.cpp
  table.cpp
  transfer.cpp
  bytecode/file.cpp
  bytecode/schema.cpp
  bytecode/stream.cpp
  bytecode/word.cpp
  legality/body.cpp
  legality/buffers.cpp
  legality/formulas.cpp
  legality/kinds.cpp
  legality/steps.cpp
  legality/transfers.cpp
  print/column_fit.cpp
  print/disassemble.cpp
  print/formula_text.cpp
  print/instruction_text.cpp
  print/listing.cpp
  print/parameter_text.cpp
  print/step_text.cpp
)
target_link_libraries(vcop_isa PUBLIC vcop_base PRIVATE $<BUILD_INTERFACE:Boost::headers>)
