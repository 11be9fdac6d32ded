#include "driver/compare/RunFolder.h"

#include "driver/Process.h"

#include <deque>

namespace fs = std::filesystem;

namespace flatten {
namespace {

constexpr std::uintmax_t mostBytesCopied = 256U << 20;
constexpr unsigned mostEntriesCopied = 10000;

/// Those that can be read.
std::vector<fs::directory_entry> entriesOf(const fs::path &folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    entries.push_back(*entry);
  return entries;
}

/// For `../data/input.txt`.
std::error_code linkSurroundings(const std::string &root, const fs::path &home) {
  std::error_code error;
  for (fs::path inner = home; inner.has_relative_path(); inner = inner.parent_path())
    for (const fs::directory_entry &entry : entriesOf(inner.parent_path()))
      if (!error && entry.path() != inner)
        fs::create_symlink(entry.path(), root + entry.path().string(), error);
  return error;
}

/// Breadth first, so that the nearest files are the ones copied.
std::error_code copyHome(const std::string &root, const fs::path &home) {
  const fs::path scratch = fs::path(root).parent_path();
  std::uintmax_t bytes = 0;
  unsigned entries = 0;
  std::error_code error;
  for (std::deque folders = {home}; !folders.empty() && !error; folders.pop_front())
    for (const fs::directory_entry &entry : entriesOf(folders.front())) {
      if (error || entry.path() == scratch)
        continue;
      const std::string copy = root + entry.path().string();
      std::error_code unreadable;
      const bool hasRoom = ++entries <= mostEntriesCopied;
      if (hasRoom && entry.is_directory(unreadable) && !entry.is_symlink(unreadable) &&
          entry.path().filename() != ".git") {
        fs::create_directory(copy, error);
        folders.push_back(entry.path());
      } else if (hasRoom && entry.is_regular_file(unreadable) &&
                 entry.file_size(unreadable) <= mostBytesCopied - bytes &&
                 fs::copy_file(entry.path(), copy, unreadable)) {
        bytes += entry.file_size(unreadable);
        // A run that writes it within the same tick of the clock must still be noticed.
        fs::last_write_time(copy, entry.last_write_time(unreadable), unreadable);
      } else {
        fs::create_symlink(entry.path(), copy, error);
      }
    }
  return error;
}

} // namespace

llvm::Expected<RunFolder> RunFolder::create(const std::string &root, const std::string &home) {
  RunFolder result;
  result.folder = root + home;
  std::error_code error;
  fs::remove_all(root, error);
  if (!error)
    fs::create_directories(result.folder, error);
  if (!error)
    error = linkSurroundings(root, home);
  if (!error)
    error = copyHome(root, home);
  if (error)
    return llvm::createStringError("cannot copy the working directory to '" + root +
                                   "': " + error.message());
  result.timesAtFirst = result.times();
  return result;
}

RunFolder::Times RunFolder::times() const {
  Times result;
  std::error_code error;
  for (std::deque<fs::path> folders = {folder}; !folders.empty(); folders.pop_front())
    for (const fs::directory_entry &entry : entriesOf(folders.front()))
      if (entry.is_regular_file(error))
        result[entry.path().lexically_relative(folder)] = entry.last_write_time(error);
      else if (entry.is_directory(error) && !entry.is_symlink(error))
        folders.push_back(entry.path());
  return result;
}

std::map<std::string, std::string> RunFolder::written() const {
  std::map<std::string, std::string> files;
  for (const auto &[name, time] : times())
    if (const auto before = timesAtFirst.find(name);
        before == timesAtFirst.end() || before->second != time)
      files[name] = readFile(folder + "/" + name).value_or("");
  return files;
}

} // namespace flatten
