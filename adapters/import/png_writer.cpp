#include "png_writer.hpp"

#include <png.h>

#include "files.hpp"

namespace karst::formats {
namespace {

// Without alpha, libpng's simplified writer stores the samples as they are.
Result<> write_grey(const std::filesystem::path& file, int columns, std::size_t count,
                    png_uint_32 format, const void* samples) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(columns),
                    .height = static_cast<png_uint_32>(count / columns),
                    .format = format};
    return replace_file(file, [&](std::ostream& out) -> Result<> {
        png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
        std::string bytes(size, '\0');
        if (png_image_write_to_memory(&image, bytes.data(), &size, 0, samples, 0, nullptr) == 0) {
            return Error{ErrorCode::io, image.message};
        }
        out.write(bytes.data(), static_cast<std::streamsize>(size));
        return {};
    });
}

}  // namespace

Result<> write_png(const std::filesystem::path& file, int columns,
                   std::span<const std::uint8_t> samples) {
    return write_grey(file, columns, samples.size(), PNG_FORMAT_GRAY, samples.data());
}

Result<> write_png(const std::filesystem::path& file, int columns,
                   std::span<const std::uint16_t> samples) {
    return write_grey(file, columns, samples.size(), PNG_FORMAT_LINEAR_Y, samples.data());
}

}  // namespace karst::formats
