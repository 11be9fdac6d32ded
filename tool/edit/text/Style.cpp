#include "edit/text/Style.h"

#include "edit/text/Lines.h"

#include <clang/Format/Format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace flatten::edit {
namespace {

std::size_t columnLimitOf(const SourceFile &file) {
  constexpr std::size_t narrow = 80;
  constexpr std::size_t wide = 100;
  std::size_t longest = 0;
  for (const llvm::StringRef line : llvm::split(file.text, '\n'))
    longest = std::max(longest, line.rtrim().size());
  return longest <= narrow ? narrow : wide;
}

/// Under the first argument of the call that is open at the end of the text.
std::string continuationFor(llvm::StringRef statement, std::size_t limit) {
  std::size_t open = statement.size();
  for (int depth = 0; open > 0 && depth >= 0;) {
    --open;
    depth += static_cast<int>(statement[open] == ')') - static_cast<int>(statement[open] == '(');
  }
  const llvm::StringRef line =
      statement.take_front(open + 1).substr(statement.rfind('\n', open) + 1);
  const llvm::StringRef indent = line.take_while(llvm::isSpace);
  constexpr std::size_t hanging = 4;
  const bool isTooDeep = line.size() > limit * 3 / 5;
  return indent.str() + std::string(isTooDeep ? hanging : line.size() - indent.size(), ' ');
}

std::string wrapped(const SourceFile &file, const RenderedFile &rendered) {
  const std::size_t limit = columnLimitOf(file);
  const llvm::StringRef text = rendered.text;
  std::string result;
  std::size_t copied = 0;
  for (const auto [index, position] : llvm::enumerate(rendered.softBreaks)) {
    result += text.slice(copied, position);
    copied = position;
    std::size_t next = std::min(text.find_first_of("\r\n", position), text.size());
    // An argument is kept whole, so the next chance is the next break outside its parentheses.
    for (const std::size_t later : llvm::drop_begin(rendered.softBreaks, index + 1)) {
      const llvm::StringRef argument = text.slice(position, later);
      if (later >= next || argument.count('(') <= argument.count(')')) {
        next = std::min(next, later);
        break;
      }
    }
    if (result.size() - (result.rfind('\n') + 1) + next - position > limit) {
      result += newlineOf(&file) + continuationFor(result, limit);
      ++copied;
    }
  }
  return result + text.drop_front(copied).str();
}

/// Whether the line, and perhaps the next, must stay ahead of every include.
bool staysFirst(llvm::StringRef line, llvm::StringRef next) {
  const auto argumentOf = [](llvm::StringRef text, llvm::StringRef directive) {
    text = text.trim();
    const bool isDirective = text.consume_front("#");
    text = text.ltrim();
    if (!isDirective || !text.consume_front(directive))
      return llvm::StringRef();
    return text.ltrim().take_until(llvm::isSpace);
  };
  const llvm::StringRef guard = argumentOf(line, "ifndef");
  const llvm::StringRef macro = argumentOf(line, "define");
  const llvm::StringRef header = argumentOf(line, "include");
  return argumentOf(line, "pragma") == "once" || macro.starts_with("_") || macro == "NDEBUG" ||
         macro == "CUDA_API_PER_THREAD_DEFAULT_STREAM" || macro == "FLATTEN_CHECK_BOUNDS" ||
         header == "\"stdafx.h\"" || header == "\"pch.h\"" ||
         (!guard.empty() && next.trim().ends_with(guard) && argumentOf(next, "define") == guard);
}

std::string headerFor(llvm::StringRef text) {
  std::string header;
  const llvm::StringRef prefix = "flatten_rt::";
  for (std::size_t at = text.find(prefix); at != llvm::StringRef::npos;
       at = text.find(prefix, at + 1)) {
    const llvm::StringRef name = text.substr(at + prefix.size()).take_while([](char byte) {
      return llvm::isAlnum(byte) || byte == '_';
    });
    if (llvm::is_contained({"Pitched", "Transposed", "view"}, name))
      header = header.empty() ? "pitched.h" : header;
    else if (name.starts_with("host_") ||
             llvm::is_contained({"pinned", "block_of", "bytes", "widths", "dense", "aligned",
                                 "zeroed", "throwing", "never_pin", "managed", "device_first"},
                                name))
      header = "host.h";
    else
      return "flatten.h";
  }
  return header.empty() && text.contains("FLATTEN_RESTRICT") ? "pitched.h" : header;
}

} // namespace

std::string styled(const SourceFile &file, const RenderedFile &rendered) {
  llvm::Expected<clang::format::FormatStyle> style =
      clang::format::getStyle("file", file.path, "none");
  if (!style || style->DisableFormat) {
    llvm::consumeError(style.takeError());
    return wrapped(file, rendered);
  }
  std::vector<clang::tooling::Range> changes;
  changes.reserve(rendered.changes.size());
  for (const auto &[offset, length] : rendered.changes)
    changes.emplace_back(offset, length);
  return llvm::cantFail(clang::tooling::applyAllReplacements(
      rendered.text, clang::format::reformat(*style, rendered.text, changes, file.path)));
}

std::string withInclude(const SourceFile &file, std::string text) {
  const std::string header = headerFor(text);
  if (header.empty() || text.find("<flatten/flatten.h>") != std::string::npos ||
      text.find("<flatten/" + header + ">") != std::string::npos)
    return text;
  // Nothing ahead of the first token has changed, so the old offsets still hold there.
  const auto first = llvm::find_if(
      file.tokens, [](const Token &token) { return token.kind != Token::Kind::Comment; });
  const Range code{&file, first->begin, first->end};
  std::size_t position = first->inDirective ? code.begin : withLeadingComments(code).begin;
  bool isGuarded = false;
  for (std::size_t at = position; first->inDirective && at < text.size();) {
    const auto [line, rest] = llvm::StringRef(text).substr(at).split('\n');
    const bool stays = std::exchange(isGuarded, false) ||
                       (staysFirst(line, rest.split('\n').first) && !line.rtrim().ends_with("\\"));
    isGuarded = stays && line.contains("ifndef");
    if (!stays && !line.trim().empty())
      break;
    at += line.size() + 1;
    position = stays ? at : position;
  }
  const std::string newline = newlineOf(&file);
  return text.insert(std::min(position, text.size()), "#include <flatten/" + header + ">" +
                                                          newline +
                                                          (first->inDirective ? "" : newline));
}

} // namespace flatten::edit
