#include "finish_reader.hpp"

#include <algorithm>

#include "files.hpp"
#include "text_cursor.hpp"

namespace karst::formats {
namespace {

/// What follows the options of a `map_Kd`. It may have blanks in it.
std::string_view mapped_file(std::string_view words) {
    for (bool in_option = false;;) {
        std::string_view rest = words;
        const std::string_view word = take_word(rest);
        const bool is_value = word == "on" || word == "off" || to_number<double>(word);
        if (trimmed(rest).empty() || !(word.starts_with('-') || (in_option && is_value)))
            return trimmed(words);
        in_option = true;
        words = rest;
    }
}

bool is_same_letter(char8_t a, char8_t b) {
    const auto lower = [](char8_t c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : +c; };
    return lower(a) == lower(b);
}

/// A name from a file, fit for a line of a log.
std::string quoted_name(std::string_view name) {
    std::string text(name.substr(0, 200));
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    return '"' + text + '"';
}

}  // namespace

// Models often name a path of the machine that they were made on, and often that ran Windows.
std::filesystem::path FinishReader::find(std::string_view file) const {
    namespace fs = std::filesystem;
    std::u8string text(file.begin(), file.end());
    std::ranges::replace(text, u8'\\', u8'/');
    const fs::path named = text;
    std::error_code failure;
    if (named.is_relative() && fs::exists(folder_ / named, failure)) return folder_ / named;
    fs::path beside = folder_ / named.filename();
    if (fs::exists(beside, failure)) return beside;
    for (fs::directory_iterator entry(folder_ / ".", failure); !failure && entry != end(entry);
         entry.increment(failure)) {
        if (std::ranges::equal(entry->path().filename().u8string(), named.filename().u8string(),
                               is_same_letter))
            return entry->path();
    }
    return beside;
}

std::shared_ptr<const Bytes> FinishReader::image_in(std::string_view file) {
    if (const auto known = images_.find(file); known != images_.end()) return known->second;
    const Result<std::string> content = read_file(find(file));
    if (content) return image_of(file, std::as_bytes(std::span(*content)));
    warnings_.push_back("cannot read the image " + quoted_name(file) + ": " +
                        content.error().message);
    return images_[std::string(file)];
}

std::shared_ptr<const Bytes> FinishReader::image_of(std::string_view name, ByteView content) {
    const auto [image, is_new] = images_.try_emplace(std::string(name));
    if (!is_new) return image->second;
    if (is_image(content)) {
        image->second = std::make_shared<const Bytes>(content.begin(), content.end());
    } else {
        warnings_.push_back("the image " + quoted_name(name) + " is neither a PNG nor a JPEG");
    }
    return image->second;
}

void FinishReader::read_library(std::string_view file, std::vector<Finish>& finishes) {
    Result<std::string> text = read_file(find(file));
    if (!text) {
        warnings_.push_back("cannot read the materials " + quoted_name(file) + ": " +
                            text.error().message);
        return;
    }
    std::string_view rest = *text;
    if (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
    for (auto finish = finishes.end(); !rest.empty();) {
        std::string_view words = take_line(rest);
        const std::string_view kind = take_word(words);
        if (kind == "newmtl") finish = std::ranges::find(finishes, trimmed(words), &Finish::name);
        if (finish == finishes.end()) continue;
        if (kind == "map_Kd") finish->image = image_in(mapped_file(words));
        if (kind != "Kd") continue;
        double last = 1;  // One number stands for all three.
        for (double& part : finish->colour) {
            last = to_number<double>(take_word(words)).value_or(last);
            part = last > 0 ? std::min(last, 1.0) : 0;
        }
    }
}

std::vector<Finish> FinishReader::finishes_of(const MeshMaterials& trimmings) {
    std::vector<Finish> finishes(trimmings.materials.size());
    std::ranges::transform(trimmings.materials, finishes.begin(),
                           [](const std::string& name) { return Finish{name}; });
    for (const std::string& library : trimmings.libraries) read_library(library, finishes);
    if (!trimmings.image.empty()) finishes.front().image = image_in(trimmings.image);
    return finishes;
}

}  // namespace karst::formats
