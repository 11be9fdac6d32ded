#include "edit/text/Style.h"

#include "edit/text/Lines.h"

#include <clang/Format/Format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace flatten::edit {
namespace {

std::optional<clang::format::FormatStyle> ownStyleOf(const SourceFile &file) {
  auto style = llvm::expectedToOptional(clang::format::getStyle("file", file.path, "none"));
  return style && style->DisableFormat ? std::nullopt : style;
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

std::string headerInCFor(llvm::StringRef text) {
  const auto has = [&](llvm::StringRef name) { return text.contains(name); };
  if (llvm::any_of(std::array{"<flatten/c.h>", "flatten_device_", "flatten_managed_alloc_row",
                              "flatten_batch_", "flatten_begin_batch"},
                   has))
    return "c.h";
  return has("flatten_host_") || has("flatten_managed_") ? "c_host.h" : "";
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

/// Where a directive, and not a comment, names one of the runtime's headers.
std::optional<std::size_t> includeOf(llvm::StringRef header, llvm::StringRef text) {
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.ltrim(" \t\xEF\xBB\xBF");
    if (!line.consume_front("#"))
      continue;
    line = line.ltrim();
    if (!line.consume_front("include"))
      continue;
    line = line.ltrim(" \t<\"");
    if (line.consume_front("flatten/") && line.starts_with(header))
      return line.data() - text.data();
  }
  return std::nullopt;
}

} // namespace

std::optional<std::size_t> columnLimitOf(const SourceFile &file) {
  const auto style = ownStyleOf(file);
  return style ? std::optional<std::size_t>(style->ColumnLimit) : std::nullopt;
}

std::string styled(const SourceFile &file, const RenderedFile &rendered) {
  const auto style = ownStyleOf(file);
  if (!style)
    return rendered.text;
  std::vector<clang::tooling::Range> changes;
  changes.reserve(rendered.changes.size());
  for (const auto &[offset, length] : rendered.changes)
    changes.emplace_back(offset, length);
  return llvm::cantFail(clang::tooling::applyAllReplacements(
      rendered.text, clang::format::reformat(*style, rendered.text, changes, file.path)));
}

std::string withInclude(const SourceFile &file, std::string text) {
  const std::string header = file.seenAsC ? headerInCFor(text) : headerFor(text);
  if (header.empty() || includeOf("flatten.h", text) || includeOf(header, text))
    return text;
  // An earlier rewrite may have needed less.
  for (const llvm::StringRef lesser : {"pitched.h", "host.h"})
    if (const auto at = includeOf(lesser, text))
      return text.replace(*at, lesser.size(), "flatten.h");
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
    // `#pragma once`, a blank line, and then the includes that this one joins.
    if (!stays && line.trim().starts_with("#include"))
      position = at;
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
