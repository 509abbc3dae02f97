// `.buffer`, `.frame` and `.view`.
#pragma once

#include "asm/statements/operands.hpp"
#include "link/memory_layout.hpp"

namespace vcop::assembler {

/// Thrown by a survey when the shape of an input has changed an argument, since all that follows may differ.
struct ArgumentChanged {};

/// The memory that a node names. IBUFL and IBUFH are the A copies.
isa::Region read_region(const Operands& operands, const Node& node);

class BufferDeclarations {
 public:
  BufferDeclarations(link::MemoryLayout& layout, Context& context) : layout_(layout), context_(context) {}

  void declare_buffer(Operands& operands);
  void declare_frame(Operands& operands);
  void declare_view(Operands& operands);

 private:
  void read_attributes(Operands& operands, isa::Buffer& buffer) const;
  void read_shape(const Operands& operands, const Node& node, isa::Buffer& buffer);
  void infer_arguments(const std::vector<Node>& dimensions, const isa::Buffer& buffer);
  isa::BufferId add(isa::Buffer buffer, Symbol& symbol);
  void fill(Operands& operands, const Node* contents, isa::BufferId id);

  link::MemoryLayout& layout_;
  Context& context_;
  std::int64_t frame_bytes_ = 0;
};

}  // namespace vcop::assembler
