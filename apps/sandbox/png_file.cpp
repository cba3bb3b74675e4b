#include "sandbox/png_file.hpp"

#include <png.h>

namespace karst::sandbox {

Result<> write_png(const Picture& picture, const std::filesystem::path& file) {
    png_image image = {};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(picture.size.width);
    image.height = static_cast<png_uint_32>(picture.size.height);
    image.format = PNG_FORMAT_RGB;
    const std::string name = file.string();
    if (png_image_write_to_file(&image, name.c_str(), 0, picture.rgb.data(), 0, nullptr) == 0) {
        return Error{ErrorCode::io, "cannot write the picture \"" + name + "\": " + image.message};
    }
    return {};
}

}  // namespace karst::sandbox
