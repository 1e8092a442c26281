// The device headers give CUDA's words a meaning. Only what no macro can reach is rewritten.
#include "translate.h"

#include <regex.h>

#include <algorithm>
#include <functional>
#include <vector>

__asm__(
    ".pushsection .rodata\n"
    ".hidden kDeviceHeaders\n"
    ".global kDeviceHeaders\n"
    "kDeviceHeaders:\n"
    ".incbin \"execution/device-abi.h\"\n"
    ".incbin \"nvrtc/device/language.h\"\n"
    ".incbin \"nvrtc/device/numbers.h\"\n"
    ".incbin \"nvrtc/device/cooperation.h\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" const char kDeviceHeaders[];

namespace cuda_double {
namespace {

using Groups = std::vector<std::string>;

// `pattern` is a POSIX extended expression. The text keeps its lines.
std::string Replace(const std::string& text, const char* pattern,
                    const std::function<std::string(const Groups&)>& make) {
  regex_t expression;
  regcomp(&expression, pattern, REG_EXTENDED);
  std::vector<regmatch_t> matches(expression.re_nsub + 1);
  std::string result;
  const char* rest = text.c_str();
  for (; regexec(&expression, rest, matches.size(), matches.data(), 0) == 0; rest += matches[0].rm_eo) {
    Groups groups;
    for (const auto [begin, end] : matches)
      groups.push_back(begin < 0 ? "" : std::string(rest + begin, rest + end));
    result.append(rest, matches[0].rm_so).append(make(groups));
  }
  regfree(&expression);
  return result + rest;
}

// One instruction whose operands stand in their order, such as `asm("cvt.f32.f16 %0, %1;" : "=f"(a) :
// "h"(b))`.
std::string ReplaceAssembly(const std::string& source) {
  const char* const pattern =
      R"re(asm( volatile)?\("([A-Za-z0-9.]+) %0(, %1(, %2(, %3)?)?)?;" *:([^;]*)\);)re";
  return Replace(source, pattern, [](const Groups& groups) {
    std::string instruction = groups[2];
    std::ranges::replace(instruction, '.', '_');
    const std::string operands = Replace(groups[6], R"((:\s*)?"[=+]?[a-z]")", [](const Groups& constraint) {
      return constraint[1].empty() ? "" : ",";
    });
    return "cuda_double::ptx::" + instruction + "(" + operands + ");";
  });
}

std::string ReplaceDynamicShared(const std::string& source) {
  const char* const pattern = R"(extern __shared__ (__align__\([0-9]+\) )?([A-Za-z0-9_ ]+) (\w+)\[\];)";
  return Replace(source, pattern, [](const Groups& groups) {
    return "cuda_double::DynamicShared<" + groups[2] + "> " + groups[3] + ";";
  });
}

// As in a real module, only a function with C linkage can be found by its plain name.
std::string EntriesOf(const std::string& source) {
  const char* const pattern =
      R"(extern\s+"C"\s+__global__\s+(void\s+)?(__launch_bounds__\(([^)]*)\)\s*)?(void\s+)?(\w+)\s*\()";
  std::string entries;
  Replace(source, pattern, [&](const Groups& groups) {
    const std::string& name = groups[5];
    const std::string bounds = groups[3].empty() ? "" : ", " + groups[3];
    entries +=
        "cuda_double::EntryOf<decltype(" + name + "), " + name + ">(\"" + name + "\"" + bounds + "),\n";
    return "";
  });
  return entries;
}

}  // namespace

std::string Translate(const std::string& source, const std::string& name) {
  const std::string file = Replace(name, "[^A-Za-z0-9_. -]", [](const Groups&) { return "_"; });
  return kDeviceHeaders + ("#line 1 \"" + file + "\"\n") + ReplaceAssembly(ReplaceDynamicShared(source)) +
         "\nstatic constexpr cuda_double::Entry cuda_double_entries[] = {\n" + EntriesOf(source) + R"({}};
extern "C" __attribute__((visibility("default"))) UNWATCHED
const cuda_double::Entry* cuda_double_link(const cuda_double::Machine* machine) {
  cuda_double::machine = machine;
  return cuda_double_entries;
}
)";
}

}  // namespace cuda_double
