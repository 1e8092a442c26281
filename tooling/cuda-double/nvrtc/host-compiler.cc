#include "host-compiler.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace cuda_double {
namespace {

// The sanitizers only plant their calls: with `-nostdlib`, the device headers answer them.
constexpr const char* kFlags[] = {
    "-std=c++17",
    "-O0",
    "-pipe",
    "-w",
    "-shared",
    "-fPIC",
    "-nostdinc",
    "-nostdlib",
    "-fvisibility=hidden",
    "-fno-exceptions",
    "-fno-asynchronous-unwind-tables",
    "-fno-stack-protector",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fsanitize=thread,signed-integer-overflow,integer-divide-by-zero,shift-exponent,float-cast-overflow,"
    "bounds",
};

std::string TakeFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  unlink(path.c_str());
  return {std::istreambuf_iterator<char>(file), {}};
}

// Gives the reason for a failure that the log will not show.
std::string Spawn(std::vector<const char*> arguments, const std::string& log, bool* succeeded) {
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Node's own are closed in a child, and the compiler hangs if its pipes take their numbers.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, const_cast<char**>(arguments.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return std::string("Could not run ") + arguments[0] + ": " + std::strerror(error);
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  *succeeded = status == 0;
  return "";
}

}  // namespace

Built BuildOnHost(const std::string& text, int architecture) {
  const char* const temporary = std::getenv("TMPDIR");
  std::string folder = std::string(temporary ? temporary : "/tmp") + "/cuda-double-XXXXXX";
  if (!mkdtemp(folder.data())) return {"", "Could not make " + folder + ": " + std::strerror(errno)};
  const std::string input = folder + "/module.cc", output = folder + "/module.so", log = folder + "/log";
  std::ofstream(input) << text;

  const char* const compiler = std::getenv("CXX");
  std::istringstream command(compiler && *compiler ? compiler : "c++");
  const std::vector<std::string> words{std::istream_iterator<std::string>(command), {}};
  const std::string version = "-D__CUDA_ARCH__=" + std::to_string(architecture * 10);
  std::vector<const char*> arguments;
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.insert(arguments.end(), {version.c_str(), input.c_str(), "-o", output.c_str()});
  arguments.insert(arguments.end(), std::begin(kFlags), std::end(kFlags));
  bool succeeded = false;
  const std::string reason = Spawn(arguments, log, &succeeded);

  Built built{TakeFile(output), reason + TakeFile(log)};
  if (!succeeded) built.shared_object.clear();
  unlink(input.c_str());
  rmdir(folder.c_str());
  return built;
}

}  // namespace cuda_double
