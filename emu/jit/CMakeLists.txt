# All that needs no assembler is plain C++, and is always built.
if(VCOP_JIT AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  find_package(xbyak CONFIG QUIET)
  if(NOT xbyak_FOUND)
    message(WARNING "Xbyak is not installed, so vcop will have no JIT. -DVCOP_JIT=OFF silences this.")
  endif()
endif()

if(xbyak_FOUND)
  target_sources(vcop_emu PRIVATE
    x86/accesses.cpp
    x86/arithmetic.cpp
    x86/code.cpp
    x86/elements.cpp
    x86/block_emitter.cpp
    x86/instruction_selection.cpp
    x86/loop_nest.cpp
    x86/output.cpp
    x86/packed.cpp
    x86/packed_loops.cpp
    x86/register_allocator.cpp
    x86/tap_pairs.cpp
  )
  # Xbyak is only headers, so those who link the library do not need it.
  target_link_libraries(vcop_emu PRIVATE $<BUILD_INTERFACE:xbyak::xbyak>)
else()
  target_sources(vcop_emu PRIVATE absent/code.cpp)
endif()

target_sources(vcop_emu PRIVATE
  cache.cpp
  call.cpp
  engine.cpp
  compiled_command.cpp
  loop_strides.cpp
  command_summary.cpp
  plan.cpp
  recent_calls.cpp
  survey.cpp
  memory_op.cpp
  jit_timer.cpp
  check/footprint.cpp
  check/stale_reads.cpp
  check/unset_reads.cpp
  ir/builder.cpp
  ir/accumulator_range.cpp
  ir/dump.cpp
  ir/epilogue.cpp
  ir/graph.cpp
  ir/range.cpp
  ir/routine.cpp
  ir/verifier.cpp
  lower/accessor.cpp
  lower/bits.cpp
  lower/checks.cpp
  lower/iteration.cpp
  lower/loads.cpp
  lower/range_analysis.cpp
  lower/operations.cpp
  lower/lowering.cpp
  lower/stores.cpp
  lower/tables.cpp
  pack/across_rows.cpp
  pack/along_row.cpp
  pack/carried_values.cpp
  pack/dependence.cpp
  pack/graph_packer.cpp
  pack/narrowing.cpp
  pack/packed_work.cpp
  pack/packing.cpp
  pack/preconditions.cpp
  x86/slot.cpp
)
