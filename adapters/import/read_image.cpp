#include <karst/import.hpp>

#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>
#include <png.h>

#include <jerror.h>

#include "files.hpp"

namespace karst {
namespace {

bool begins_with(ByteView bytes, std::string_view mark) {
    return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size())
        .starts_with(mark);
}

Result<Image> blank_image(std::uint64_t columns, std::uint64_t rows) {
    using std::to_string;
    if (std::max(columns, rows) > Image::max_side || columns * rows > Image::max_texels) {
        return Error{ErrorCode::too_large, "it has " + to_string(columns) + " by " +
                                               to_string(rows) + " texels; the limit is " +
                                               to_string(Image::max_side) + " a side and " +
                                               to_string(Image::max_texels) + " in all"};
    }
    Image image{static_cast<int>(columns), static_cast<int>(rows)};
    image.texels.resize(static_cast<std::size_t>(columns * rows));
    return image;
}

Error damaged_image(const char* cause) {
    return formats::damaged(std::string("it is damaged or cut off (") + cause + ")");
}

Result<Image> decode_png(ByteView bytes) {
    png_image png{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0)
        return damaged_image(png.message);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Result<Image> image = blank_image(png.width, png.height);
    if (image && png_image_finish_read(&png, nullptr, image->texels.data(), 0, nullptr) == 0)
        image = damaged_image(png.message);
    png_image_free(&png);
    return image;
}

/// libjpeg's state for one file.
class JpegDecoder {
public:
    JpegDecoder() {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = &fail;
        errors_.emit_message = [](j_common_ptr jpeg, int /*level*/) {
            if (jpeg->err->msg_code == JWRN_JPEG_EOF) fail(jpeg);
        };
        // Each scan goes over all of the image, and takes only a few bytes.
        progress_.progress_monitor = [](j_common_ptr jpeg) {
            constexpr int max_scans = 100;
            if (static_cast<JpegDecoder*>(jpeg->client_data)->jpeg_.input_scan_number > max_scans)
                ERREXIT(jpeg, JERR_BAD_PROGRESSION);
        };
    }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

    Result<Image> decode(ByteView bytes) {
        if (!guarded([&] { read_header(bytes); })) return damaged_image(cause_.data());
        Result<Image> image = blank_image(jpeg_.image_width, jpeg_.image_height);
        if (image && !guarded([&] { read_rows(*image); })) return damaged_image(cause_.data());
        return image;
    }

private:
    // libjpeg reports an error by longjmp, so nothing with a destructor may live inside `step`.
    template <class Step>
    bool guarded(Step step) {
        if (setjmp(exit_) != 0) return false;
        step();
        return true;
    }

    [[noreturn]] static void fail(j_common_ptr jpeg) {
        auto* self = static_cast<JpegDecoder*>(jpeg->client_data);
        jpeg->err->format_message(jpeg, self->cause_.data());
        std::longjmp(self->exit_, 1);
    }

    void read_header(ByteView bytes) {
        jpeg_create_decompress(&jpeg_);
        jpeg_.progress = &progress_;
        jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        jpeg_read_header(&jpeg_, TRUE);
        jpeg_.out_color_space = JCS_EXT_RGBA;
    }

    void read_rows(Image& image) {
        jpeg_start_decompress(&jpeg_);
        while (jpeg_.output_scanline < jpeg_.output_height) {
            JSAMPROW row = image.texels[std::size_t{jpeg_.output_scanline} * image.columns].data();
            jpeg_read_scanlines(&jpeg_, &row, 1);
        }
    }

    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf exit_{};
    std::array<char, JMSG_LENGTH_MAX> cause_{};
};

Error image_failure(const std::filesystem::path& file, const Error& error) {
    return {error.code, "cannot read the image " + formats::in_quotes(file) + ": " + error.message};
}

Result<Image> read_image_into(const std::filesystem::path& file, Bytes& bytes) {
    const Result<std::string> content = formats::read_file(file);
    if (!content) return image_failure(file, content.error());
    const ByteView view = std::as_bytes(std::span(*content));
    bytes.assign(view.begin(), view.end());
    Result<Image> image = decode_image(bytes);
    if (!image) return image_failure(file, image.error());
    return image;
}

}  // namespace

bool is_image(ByteView bytes) {
    return begins_with(bytes, "\x89PNG") || begins_with(bytes, "\xff\xd8\xff");
}

Result<Image> decode_image(ByteView bytes) {
    if (!is_image(bytes)) return formats::damaged("it is neither a PNG nor a JPEG");
    return begins_with(bytes, "\x89PNG") ? decode_png(bytes) : JpegDecoder().decode(bytes);
}

Result<Image> read_image(const std::filesystem::path& file) {
    Bytes bytes;
    return read_image_into(file, bytes);
}

Result<Bytes> read_image_bytes(const std::filesystem::path& file) {
    Bytes bytes;
    if (const Result<Image> image = read_image_into(file, bytes); !image) return image.error();
    return bytes;
}

}  // namespace karst
