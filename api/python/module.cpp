// vcop._native: the C++ library, bound as thinly as it can be. The package around it checks and converts
// arguments. Arrays cross by the buffer protocol, so one build serves every release of NumPy.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <vcop/vcop.hpp>

namespace py = pybind11;
using namespace py::literals;

namespace {

/// The package's own value types.
py::object record(const char* name) { return py::module_::import("vcop._records").attr(name); }

/// Messages quote users' files, which may be in any encoding.
py::str decoded(const std::string& bytes) {
  return py::bytes(bytes).attr("decode")("utf-8", "backslashreplace");
}

py::object file_name(const std::string& bytes) {
  return py::module_::import("os").attr("fsdecode")(py::bytes(bytes));
}

template <class Item, class Convert>
py::list list_of(const std::vector<Item>& items, Convert convert) {
  py::list list;
  for (const Item& item : items) list.append(convert(item));
  return list;
}

const char* severity_name(vcop::Diagnostic::Severity severity) {
  switch (severity) {
    case vcop::Diagnostic::Severity::Warning: return "warning";
    case vcop::Diagnostic::Severity::Fault: return "fault";
    case vcop::Diagnostic::Severity::Error: break;
  }
  return "error";
}

py::object diagnostic_record(const vcop::Diagnostic& d) {
  return record("Diagnostic")(
      "name"_a = d.name, "severity"_a = severity_name(d.severity), "file"_a = file_name(d.file),
      "line"_a = d.line, "column"_a = d.column, "message"_a = decoded(d.message),
      "notes"_a = py::tuple(list_of(d.notes, decoded)), "text"_a = decoded(vcop::Error({d}).what()));
}

py::object command_record(const vcop::CommandProfile& c) {
  return record("Command")("name"_a = c.name, "label"_a = c.label, "file"_a = file_name(c.file),
                           "line"_a = c.line, "kind"_a = c.kind, "runs"_a = c.runs,
                           "iterations"_a = c.iterations, "cycles"_a = c.cycles, "overhead"_a = c.overhead,
                           "causes"_a = c.causes, "bottleneck"_a = c.bottleneck, "engine"_a = c.engine);
}

py::object transfer_record(const vcop::TransferProfile& t) {
  return record("Transfer")("name"_a = t.name, "descriptors"_a = t.descriptors, "rows"_a = t.rows,
                            "bytes"_a = t.bytes, "ddr_bytes"_a = t.ddr_bytes, "burst_bytes"_a = t.burst_bytes,
                            "software"_a = t.software);
}

py::object core_record(const vcop::CoreProfile& c) {
  return record("Core")("vcop_cycles"_a = c.vcop_cycles, "dma_cycles"_a = c.dma_cycles,
                        "sharing_cycles"_a = c.sharing_cycles, "waiting_cycles"_a = c.waiting_cycles);
}

py::object ddr_record(const vcop::DdrCycles& d) {
  return record("DdrCycles")("data"_a = d.data, "row_misses"_a = d.row_misses, "turning"_a = d.turning,
                             "refresh"_a = d.refresh);
}

py::object profile_record(const vcop::Profile& p) {
  return record("Profile")(
      "cycles"_a = p.cycles, "vcop_cycles"_a = p.vcop_cycles, "dma_cycles"_a = p.dma_cycles,
      "switch_cycles"_a = p.switch_cycles, "ddr_bytes"_a = p.ddr_bytes,
      "commands"_a = list_of(p.commands, command_record),
      "transfers"_a = list_of(p.transfers, transfer_record), "cores"_a = list_of(p.cores, core_record),
      "ddr_cycles"_a = ddr_record(p.ddr_cycles), "software_cycles"_a = p.software_cycles);
}

py::object buffer_record(const vcop::BufferInfo& b) {
  const py::object dtype = py::module_::import("numpy").attr("dtype")(py::cast(b.type).attr("name"));
  return record("Buffer")("name"_a = b.name, "dtype"_a = dtype, "shape"_a = py::tuple(py::cast(b.shape)),
                          "memory"_a = b.memory, "is_input"_a = b.is_input, "is_output"_a = b.is_output,
                          "slack"_a = py::make_tuple(b.slack_before, b.slack_after));
}

/// Pybind11 fixes the signature.
void translate_error(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const vcop::Error& error) {
    const py::object type = record("Error");
    PyErr_SetObject(type.ptr(),
                    type(decoded(error.what()), list_of(error.diagnostics(), diagnostic_record)).ptr());
  }
}

/// A type, a shape, and the bytes of a contiguous array.
using ArrayParts = std::tuple<vcop::ElementType, vcop::Shape, py::buffer>;

vcop::Array to_array(const ArrayParts& parts) {
  const auto& [type, shape, buffer] = parts;
  const py::buffer_info view = buffer.request();
  return vcop::Array::from_bytes(
      type, shape,
      {static_cast<const std::byte*>(view.ptr), static_cast<std::size_t>(view.size * view.itemsize)});
}

std::map<std::string, vcop::Array> to_arrays(const std::map<std::string, ArrayParts>& inputs) {
  std::map<std::string, vcop::Array> arrays;
  for (const auto& [name, parts] : inputs) arrays.emplace(name, to_array(parts));
  return arrays;
}

vcop::Result run(const vcop::Program& program, const std::map<std::string, ArrayParts>& inputs,
                 const vcop::RunOptions& options) {
  std::map<std::string, vcop::Array> arrays = to_arrays(inputs);
  const py::gil_scoped_release released;
  return program.consume(std::move(arrays), options);
}

/// Runs as a Program does, but as the items of one stream, whose options are those of the first.
struct ItemRunner {
  vcop::Program program;
  std::optional<vcop::Stream> stream{};

  vcop::Result run(const std::map<std::string, ArrayParts>& inputs, const vcop::RunOptions& options) {
    std::map<std::string, vcop::Array> arrays = to_arrays(inputs);
    const py::gil_scoped_release released;
    if (!stream) stream.emplace(program, options);
    return stream->run(std::move(arrays));
  }
};

void bind_arrays(py::module_& native) {
  using enum vcop::ElementType;
  py::enum_<vcop::ElementType>(native, "ElementType")
      .value("int8", S8)
      .value("uint8", U8)
      .value("int16", S16)
      .value("uint16", U16)
      .value("int32", S32)
      .value("uint32", U32)
      .value("int64", S64);

  // Python gets only arrays that nothing else refers to, so it may write to their bytes.
  py::class_<vcop::Array>(native, "Array", py::buffer_protocol())
      .def_property_readonly("type", &vcop::Array::type)
      .def_property_readonly("shape", &vcop::Array::shape)
      .def_buffer([](const vcop::Array& array) {
        return py::buffer_info(const_cast<std::byte*>(array.bytes().data()), 1, "B",
                               std::ssize(array.bytes()));
      });
}

void bind_options(py::module_& native) {
  using Engine = vcop::RunOptions::Engine;
  py::enum_<Engine>(native, "Engine")
      .value("auto", Engine::Auto)
      .value("reference", Engine::Reference)
      .value("jit", Engine::Jit);

  using Integers = std::map<std::string, std::int64_t>;
  using Lists = std::map<std::string, std::vector<std::int64_t>>;
  using Texts = std::map<std::string, std::string>;
  py::class_<vcop::AssemblyOptions>(native, "AssemblyOptions")
      .def(py::init<Integers, std::vector<std::string>, std::optional<std::string>, Lists, Texts, Lists,
                    Texts, bool, std::optional<std::int64_t>>(),
           "arguments"_a, "include_folders"_a, "kernel"_a, "lists"_a, "definitions"_a, "shapes"_a, "places"_a,
           "schedule"_a, "cores"_a);

  using Figure = std::optional<std::int64_t>;
  py::class_<vcop::DmaFigures>(native, "DmaFigures")
      .def(py::init<Figure, Figure, Figure, Figure, Figure, Figure, Figure>(), "channel_bytes"_a,
           "channel_cycles"_a, "ddr_bytes"_a, "burst_bytes"_a, "latency"_a, "switch_cycles"_a, "cpu_copy"_a);

  py::class_<vcop::RunOptions>(native, "RunOptions")
      .def(py::init<Engine, bool, bool, bool, std::uint8_t, std::uint64_t, std::optional<std::uint64_t>,
                    vcop::DmaFigures, std::vector<std::string>, std::vector<std::string>,
                    std::optional<std::string>, std::int64_t, double, std::uint64_t>(),
           "engine"_a, "timing"_a, "check"_a, "single_buffer"_a, "fill"_a, "max_iterations"_a,
           "random_fill"_a, "dma"_a, "extra_warnings"_a, "probes"_a, "dram"_a, "dram_channels"_a,
           "clock_mhz"_a, "threads"_a);
}

void bind_programs(py::module_& native) {
  using vcop::Program;
  using vcop::Result;
  const py::call_guard<py::gil_scoped_release> without_gil;
  py::class_<Result>(native, "Result")
      .def("finished", &Result::finished)
      .def("read", &Result::operator[])
      .def("cycles", &Result::cycles)
      .def("host_seconds", &Result::host_seconds)
      .def("diagnostics",
           [](const Result& result) { return list_of(result.diagnostics(), diagnostic_record); })
      .def("buffers", [](const Result& result) { return list_of(result.buffers(), buffer_record); })
      .def("profile", [](const Result& result) { return profile_record(result.profile()); })
      .def("unordered_differences",
           [](const Result& result, const std::string& name, const ArrayParts& expected) {
             return result.unordered_differences(name, to_array(expected));
           })
      .def("differences",
           [](const Result& result, const std::string& name, const ArrayParts& expected,
              std::uint64_t tolerance) { return result.differences(name, to_array(expected), tolerance); });

  py::class_<Program>(native, "Program")
      .def("warnings", [](const Program& program) { return list_of(program.warnings(), diagnostic_record); })
      .def("run", run)
      .def("stream", [](const Program& program) { return ItemRunner{program}; });
  py::class_<ItemRunner>(native, "ItemRunner").def("run", &ItemRunner::run);

  native.def("load", Program::load, without_gil);
  native.def("assemble", Program::assemble, without_gil);
  native.def("compile", Program::compile, without_gil);
  native.def("find_program", [](const std::string& name, const std::string& folder) {
    return py::bytes(vcop::find_program(name, folder));
  });
  native.def("read_array", vcop::Array::load, without_gil);
  native.def("write_array",
             [](const std::string& path, const ArrayParts& parts) { to_array(parts).save(path); });
}

}  // namespace

PYBIND11_MODULE(_native, native) {
  py::register_local_exception_translator(translate_error);
  native.attr("version") = VCOP_VERSION;
  native.attr("installed_programs") = VCOP_INSTALLED_PROGRAMS;
  bind_arrays(native);
  bind_options(native);
  bind_programs(native);
}
