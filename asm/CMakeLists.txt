find_package(Boost 1.74 REQUIRED)

vcop_library(asm
  assemble.cpp
  binder.cpp
  expression.cpp
  files.cpp
  labels.cpp
  line.cpp
  macro_expander.cpp
  pass.cpp
  scanner.cpp
  statement_index.cpp
  symbols.cpp
  syntax.cpp
  statements/buffers.cpp
  statements/calls.cpp
  statements/commands.cpp
  statements/constants.cpp
  statements/contents.cpp
  statements/instructions.cpp
  statements/mnemonics.cpp
  statements/operands.cpp
  statements/rounding.cpp
  statements/steps.cpp
  statements/tiles.cpp
  statements/transfers.cpp
)
target_link_libraries(vcop_asm PUBLIC vcop_link PRIVATE $<BUILD_INTERFACE:Boost::headers>)
