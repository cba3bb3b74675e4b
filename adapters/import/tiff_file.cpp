#include "tiff_file.hpp"

#include <array>
#include <cstdio>
#include <string_view>

#include "files.hpp"

namespace karst::formats {

TiffFile::TiffFile(std::istream& stream) : stream_(stream), length_(length_of(stream)) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), &TIFFOpenOptionsFree);
    if (!options) return;
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), &note_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), &note_warning, this);
    const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t self) { return static_cast<TiffFile*>(self)->length_; };
    tiff_.reset(TIFFClientOpenExt("TIFF", "rm", this, &read, write, &seek, close, size, nullptr,
                                  nullptr, options.get()));
}

Error TiffFile::fault() const {
    if (incomplete_ || error_.empty()) {
        return damaged("it is cut off or damaged: a part of the TIFF is not within its " +
                       std::to_string(length_) + " bytes");
    }
    return damaged("the TIFF is damaged (" + error_ + ")");
}

tmsize_t TiffFile::read(thandle_t self, void* data, tmsize_t size) {
    TiffFile& file = *static_cast<TiffFile*>(self);
    const bool within =
        file.place_ <= file.length_ && static_cast<toff_t>(size) <= file.length_ - file.place_;
    if (!within || !file.stream_.seekg(static_cast<std::streamoff>(file.place_))
                        .read(static_cast<char*>(data), size)) {
        file.incomplete_ = true;
        return 0;
    }
    file.place_ += size;
    return size;
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int whence) {
    TiffFile& file = *static_cast<TiffFile*>(self);
    if (whence != SEEK_CUR) file.place_ = whence == SEEK_END ? file.length_ : 0;
    return file.place_ += offset;
}

int TiffFile::note_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                         va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    static_cast<TiffFile*>(self)->error_ = text.data();
    return 1;
}

int TiffFile::note_warning(TIFF* /*tiff*/, void* self, const char* module, const char* /*format*/,
                           va_list /*values*/) {
    // It pads a list of strips or tiles that is too short for the image, which would read as voids.
    if (module != nullptr && std::string_view(module) == "TIFFFetchStripThing") {
        static_cast<TiffFile*>(self)->incomplete_ = true;
    }
    return 1;
}

}  // namespace karst::formats
