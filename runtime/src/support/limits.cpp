#include "support/limits.h"

#include "support/sizes.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace flatten_rt::detail {
namespace {

std::size_t system_value(int name) { return static_cast<std::size_t>(sysconf(name)); }

/// Without iostreams, which a static constructor may not use yet.
std::string text_of(const std::string &path) {
  std::array<char, 4 * KiB> text;
  std::FILE *file = std::fopen(path.c_str(), "re");
  if (file == nullptr)
    return {};
  const std::size_t size = std::fread(text.data(), 1, text.size(), file);
  std::fclose(file);
  return {text.data(), size};
}

/// The positive number that `text` starts with. Anything else, such as "max" or -1, is no limit.
std::size_t limit_in(std::string_view text) {
  const long long value = std::strtoll(std::string(text).c_str(), nullptr, 10);
  return value > 0 ? static_cast<std::size_t>(value) : too_large;
}

/// From "QUOTA PERIOD".
std::size_t processors_in(const std::string &text) {
  const std::size_t quota = limit_in(text);
  return quota == too_large ? quota : divide_up(quota, limit_in(text.substr(text.find(' ') + 1)));
}

/// The limits that one folder sets, under cgroup version 2 or 1.
Limits limits_in(const std::string &folder, bool unified) {
  if (unified)
    return {limit_in(text_of(folder + "/memory.max")), processors_in(text_of(folder + "/cpu.max"))};
  return {limit_in(text_of(folder + "/memory.limit_in_bytes")),
          processors_in(text_of(folder + "/cpu.cfs_quota_us") + " " +
                        text_of(folder + "/cpu.cfs_period_us"))};
}

/// Applies the limits of one line of /proc/self/cgroup, "ID:CONTROLLERS:PATH", and of its parents.
void apply_cgroup(std::string_view line, const std::string &root, Limits &result) {
  line.remove_prefix(line.find(':') + 1);
  const std::string controllers(line.substr(0, line.find(':')));
  if (!controllers.empty() && controllers != "memory" && !controllers.starts_with("cpu"))
    return;
  const std::string mount = root + "/sys/fs/cgroup/" + controllers;
  for (std::string path(line.substr(line.find(':') + 1));; path.resize(path.rfind('/'))) {
    const Limits set = limits_in(mount + path, controllers.empty());
    result = {std::min(result.memory, set.memory), std::min(result.processors, set.processors)};
    if (path.size() <= 1 || path.front() != '/')
      return;
  }
}

std::size_t ranks_on_node() {
  for (const char *name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "PMI_LOCAL_SIZE",
                           "MV2_COMM_WORLD_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"})
    if (const char *value = std::getenv(name); value != nullptr && limit_in(value) != too_large)
      return limit_in(value);
  return 1;
}

} // namespace

std::size_t page_size() { return system_value(_SC_PAGESIZE); }
std::size_t physical_memory() { return system_value(_SC_PHYS_PAGES) * page_size(); }

Limits share_of(Limits machine, const std::string &root) {
  const std::string groups = text_of(root + "/proc/self/cgroup");
  for (std::size_t start = 0, end = 0; (end = groups.find('\n', start)) != std::string::npos;
       start = end + 1)
    apply_cgroup(std::string_view(groups).substr(start, end - start), root, machine);
  const std::size_t ranks = ranks_on_node();
  return {machine.memory / ranks, std::max<std::size_t>(machine.processors / ranks, 1)};
}

const Limits &limits() {
  static const Limits found = [] {
    Limits share = share_of({physical_memory(), system_value(_SC_NPROCESSORS_ONLN)}, "");
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
      share.processors = std::min<std::size_t>(share.processors, CPU_COUNT(&allowed));
    return share;
  }();
  return found;
}

} // namespace flatten_rt::detail
