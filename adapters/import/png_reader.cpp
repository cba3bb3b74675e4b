#include <png.h>

#include <array>
#include <csetjmp>

#include "files.hpp"
#include "heightmap_readers.hpp"

namespace karst::formats {
namespace {

/// Walks from chunk to chunk without decoding, and gives the bytes of compressed image.
Result<std::uint64_t> measure_image_data(std::istream& file) {
    const std::streamoff size = length_of(file);
    std::array<png_byte, 8> head = {};
    const auto read_head = [&](std::streamoff at) -> bool {
        return !file.seekg(at).read(reinterpret_cast<char*>(head.data()), std::ssize(head)).fail();
    };

    constexpr std::streamoff chunk_overhead = 12;  // Length, type and checksum.
    std::uint64_t image_bytes = 0;
    for (std::streamoff at = 8; at + chunk_overhead <= size && read_head(at);) {
        const std::string_view type(reinterpret_cast<const char*>(&head[4]), 4);
        const png_uint_32 length = png_get_uint_32(head.data());
        if (type == "IEND") return image_bytes;
        if (type == "IDAT") image_bytes += length;
        at += chunk_overhead + length;
    }
    return damaged("it is cut off or damaged: the PNG has no end within its " +
                   std::to_string(size) + " bytes");
}

/// libpng's state for one file.
class Decoder {
public:
    explicit Decoder(std::istream& file)
        : png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, &fail, &ignore_warning)),
          info_(png_create_info_struct(png_)) {
        png_set_read_fn(png_, &file, &read);
    }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Result<StoredHeights> decode(std::uint64_t image_bytes) {
        if (info_ == nullptr) return Error{ErrorCode::io, "libpng could not start"};
        if (!guarded([&] { read_header(); })) return fault();
        if (auto fits = check_size(image_bytes); !fits) return fits.error();
        const bool indexed = png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE;
        const int bits = indexed ? 8 : png_get_bit_depth(png_, info_);
        if (!guarded([&] { ask_for_stored_samples(); })) return fault();

        Heightmap map = reserve_map(columns(), rows());
        std::vector<png_byte> row(png_get_rowbytes(png_, info_));
        if (!guarded([&] { read_image(row.data(), map.samples); })) return fault();
        return StoredHeights{std::move(map), "png", bits};
    }

private:
    // libpng reports an error by longjmp, so nothing with a destructor may live inside `step`.
    template <class Step>
    bool guarded(const Step& step) {
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        step();
        return true;
    }
    [[noreturn]] static void fail(png_structp png, png_const_charp message) {
        static_cast<Decoder*>(png_get_error_ptr(png))->failure_ = message;
        png_longjmp(png, 1);
    }
    static void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}
    static void read(png_structp png, png_bytep data, std::size_t size) {
        auto& file = *static_cast<std::istream*>(png_get_io_ptr(png));
        if (!file.read(reinterpret_cast<char*>(data), static_cast<std::streamsize>(size))) {
            png_error(png, "the file ends early");
        }
    }

    Error fault() const { return damaged("the PNG is damaged (" + failure_ + ")"); }
    png_uint_32 columns() const { return png_get_image_width(png_, info_); }
    png_uint_32 rows() const { return png_get_image_height(png_, info_); }

    void read_header() {
        // Lifted so that it is check_size that refuses, with the size and the limit.
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        // Text and colour profiles say nothing about heights, and may unpack to any size.
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(png_, info_);
    }

    Result<> check_size(std::uint64_t image_bytes) const {
        if (auto fits = check_sides(columns(), rows()); !fits) return fits;
        const std::string size = std::to_string(columns()) + " by " + std::to_string(rows());
        constexpr std::uint64_t best_deflate_ratio = 1032;
        if (std::uint64_t{png_get_rowbytes(png_, info_)} * rows() >
            image_bytes * best_deflate_ratio) {
            return damaged("the PNG is damaged (" + std::to_string(image_bytes) +
                           " bytes of image cannot hold " + size + " samples)");
        }
        return {};
    }

    void ask_for_stored_samples() {
        if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) png_set_palette_to_rgb(png_);
        png_set_packing(png_);
        png_read_update_info(png_, info_);
    }

    /// The samples that one pass over the image holds.
    struct Pass {
        png_uint_32 first_column = 0, first_row = 0, column_step = 1, row_step = 1;
    };

    void read_image(png_bytep row, std::vector<float>& samples) {
        if (png_get_interlace_type(png_, info_) == PNG_INTERLACE_NONE) {
            read_pass({}, row, samples);
        } else {
            for (png_uint_32 i = 0; i < PNG_INTERLACE_ADAM7_PASSES; ++i) {
                read_pass({PNG_PASS_START_COL(i), PNG_PASS_START_ROW(i),
                           1U << PNG_PASS_COL_SHIFT(i), 1U << PNG_PASS_ROW_SHIFT(i)},
                          row, samples);
            }
        }
        png_read_end(png_, nullptr);
    }

    void read_pass(Pass pass, png_bytep row, std::vector<float>& samples) {
        const std::size_t width = columns();
        if (pass.first_column >= width) return;  // The file has no rows for an empty pass.
        const bool wide = png_get_bit_depth(png_, info_) == 16;
        const int pixel_bytes = png_get_channels(png_, info_) * (wide ? 2 : 1);
        for (std::size_t y = pass.first_row; y < rows(); y += pass.row_step) {
            png_read_row(png_, row, nullptr);
            samples.resize(std::max(samples.size(), (y + 1) * width));
            const png_byte* pixel = row;
            for (std::size_t x = pass.first_column; x < width; x += pass.column_step) {
                samples[y * width + x] =
                    static_cast<float>(wide ? pixel[0] << 8 | pixel[1] : pixel[0]);
                pixel += pixel_bytes;
            }
        }
    }

    std::string failure_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

Result<StoredHeights> read_png(std::istream& file) {
    const auto image_bytes = measure_image_data(file);
    if (!image_bytes) return image_bytes.error();
    return Decoder(file.seekg(0)).decode(*image_bytes);
}

}  // namespace karst::formats
