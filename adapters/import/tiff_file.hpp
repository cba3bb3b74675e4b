#pragma once

#include <tiffio.h>

#include <cstdarg>
#include <istream>
#include <memory>
#include <string>

#include <karst/result.hpp>

namespace karst::formats {

/// libtiff's state for the first image of a stream. What libtiff says goes to no terminal.
class TiffFile {
public:
    explicit TiffFile(std::istream& stream);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    /// Null if the file could not be opened.
    TIFF* get() const { return tiff_.get(); }
    /// Whether any part that was asked for is missing. libtiff itself reads on without it.
    bool is_incomplete() const { return incomplete_; }
    /// Why a call failed.
    Error fault() const;

    template <class T>
    T field(std::uint32_t tag, T absent = 0) const {
        T value = absent;
        return TIFFGetFieldDefaulted(get(), tag, &value) == 1 ? value : absent;
    }

private:
    static tmsize_t read(thandle_t self, void* data, tmsize_t size);
    static toff_t seek(thandle_t self, toff_t offset, int whence);
    static int note_error(TIFF* tiff, void* self, const char* module, const char* format,
                          va_list values);
    static int note_warning(TIFF* tiff, void* self, const char* module, const char* format,
                            va_list values);

    std::istream& stream_;
    toff_t length_, place_ = 0;
    bool incomplete_ = false;
    std::string error_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, &TIFFClose};
};

}  // namespace karst::formats
