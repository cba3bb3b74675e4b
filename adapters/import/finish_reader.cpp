#include "finish_reader.hpp"

#include <algorithm>

#include "disk/text.hpp"
#include "files.hpp"

namespace karst::formats {
namespace {

std::string quoted_name(std::string_view name) { return in_quotes(path_of(name.substr(0, 200))); }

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
        if (lower_case(utf8(entry->path().filename())) == lower_case(utf8(named.filename())))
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

std::string FinishReader::text_in(std::string_view file) {
    const Result<std::string> content = read_file(find(file));
    const Result<std::string_view> text = content ? disk::as_text(*content) : content.error();
    if (text) return std::string(*text);
    warnings_.push_back("cannot read the materials " + quoted_name(file) + ": " +
                        text.error().message);
    return {};
}

}  // namespace karst::formats
