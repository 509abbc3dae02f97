#include "suite/junit.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "base/text.hpp"

namespace vcop::suite {
namespace {

/// pugixml escapes markup, but passes on the bytes that XML forbids.
template <class Value>
void set_attribute(pugi::xml_node node, const char* name, const Value& value) {
  node.append_attribute(name) = base::printable(fmt::to_string(value)).c_str();
}

pugi::xml_node append_group(pugi::xml_node parent, const char* element, const std::string& name,
                            std::span<const Outcome> outcomes) {
  double seconds = 0;
  for (const Outcome& outcome : outcomes) seconds += outcome.seconds;
  const pugi::xml_node group = parent.append_child(element);
  set_attribute(group, "name", name);
  set_attribute(group, "tests", outcomes.size());
  set_attribute(group, "failures", std::ssize(outcomes) - std::ranges::count_if(outcomes, &Outcome::passed));
  set_attribute(group, "errors", 0);
  set_attribute(group, "time", fmt::format("{:.6f}", seconds));
  return group;
}

/// Jenkins takes what follows the last dot for the class, and the rest for its package.
std::string class_name(const std::string& file) {
  std::filesystem::path path =
      std::filesystem::path(file).lexically_normal().relative_path().replace_extension();
  if (is_test_file(file)) path.replace_extension();
  std::string name;
  for (std::string part : path) {
    if (part == "..") continue;
    std::ranges::replace(part, '.', '_');
    name += (name.empty() ? "" : ".") + part;
  }
  return name;
}

std::string first_failure(const Outcome& outcome) {
  if (!outcome.errors.empty()) return outcome.errors.front().message;
  if (outcome.wrong_buffers.empty()) return outcome.complaints.front();
  return outcome.wrong_buffers.front().name + ": " + outcome.wrong_buffers.front().summary;
}

}  // namespace

std::string junit_report(std::span<const TestCase> cases, std::span<const Outcome> outcomes,
                         const std::function<std::string(const Outcome&)>& explain) {
  pugi::xml_document document;
  document.load_string(R"(<?xml version="1.0" encoding="UTF-8"?>)",
                       pugi::parse_declaration | pugi::parse_fragment);
  const pugi::xml_node root = append_group(document.root(), "testsuites", "vcop", outcomes);
  for (std::size_t first = 0, end = 0; first < cases.size(); first = end) {
    const std::string& file = cases[first].file;
    while (end < cases.size() && cases[end].file == file) ++end;
    pugi::xml_node group = append_group(root, "testsuite", file, outcomes.subspan(first, end - first));
    for (std::size_t index = first; index < end; ++index) {
      pugi::xml_node test = group.append_child("testcase");
      set_attribute(test, "name", cases[index].name);
      set_attribute(test, "classname", class_name(file));
      set_attribute(test, "file", file);
      set_attribute(test, "line", cases[index].line);
      set_attribute(test, "time", fmt::format("{:.6f}", outcomes[index].seconds));
      if (outcomes[index].passed()) continue;
      const pugi::xml_node failure = test.append_child("failure");
      set_attribute(failure, "message", first_failure(outcomes[index]));
      failure.text() = base::printable_lines(explain(outcomes[index])).c_str();
    }
  }
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace vcop::suite
