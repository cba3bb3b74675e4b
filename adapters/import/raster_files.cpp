#include "raster_files.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "disk/text.hpp"
#include "files.hpp"

namespace karst::formats {
namespace {

namespace fs = std::filesystem;

/// None of them follows a reference to another file.
constexpr std::array<const char*, 6> drivers = {"GTiff",   "PNG",     "JPEG",
                                                "AAIGrid", "SRTMHGT", nullptr};
constexpr std::array<std::u8string_view, 7> raster_kinds = {
    u8".tif", u8".tiff", u8".png", u8".jpg", u8".jpeg", u8".asc", u8".hgt"};
/// Masks and overviews are not among them, since GDAL would open those with any driver.
constexpr std::array<std::u8string_view, 10> side_kinds = {
    u8".tfw", u8".tifw", u8".tiffw", u8".pgw", u8".pngw",
    u8".jgw", u8".jpgw", u8".wld",   u8".prj", u8".xml"};
constexpr std::size_t most_in_zip = 256;

bool is_among(std::span<const std::u8string_view> kinds, const fs::path& file) {
    return std::ranges::count(kinds, lower_case_extension(file)) > 0;
}

/// Null if no driver knows it. `others` lie in its folder.
Raster open_one(const std::string& name, std::span<const fs::path> others) {
    std::vector<std::string> beside = {utf8(path_of(name).filename())};
    for (const fs::path& other : others) {
        if (is_among(side_kinds, other)) beside.push_back(utf8(other.filename()));
    }
    std::vector<const char*> list(beside.size() + 1);
    std::ranges::transform(beside, list.begin(), &std::string::c_str);
    void* dataset =
        gdal().GDALOpenEx(name.c_str(), GDAL_OF_RASTER, drivers.data(), nullptr, list.data());
    return dataset != nullptr ? Raster(dataset, gdal().GDALClose) : nullptr;
}

std::vector<fs::path> side_files_of(const fs::path& file) {
    std::vector<fs::path> files;
    std::error_code failure, ignored;
    for (fs::directory_iterator entry(file.parent_path(), failure); !failure && entry != end(entry);
         entry.increment(failure)) {
        if (entry->path().filename().u8string().starts_with(file.stem().u8string() + u8'.') &&
            entry->is_regular_file(ignored))
            files.push_back(entry->path());
    }
    return files;
}

Result<std::vector<Raster>> open_zipped(const std::string& zip, const GdalScope& scope) {
    const std::unique_ptr<char*, decltype(gdal().CSLDestroy)> list(
        gdal().VSIReadDirRecursive(zip.c_str()), gdal().CSLDestroy);
    if (!list) return damaged("it is cut off or damaged, or is no zip file");
    std::vector<fs::path> files;
    for (char** name = list.get(); *name != nullptr; ++name) files.push_back(path_of(*name));
    std::ranges::sort(files);
    std::vector<Raster> rasters;
    for (const fs::path& file : files) {
        // macOS adds one that begins with a dot for each.
        if (!is_among(raster_kinds, file) || utf8(file.filename()).starts_with('.')) continue;
        if (rasters.size() == most_in_zip)
            return Error{ErrorCode::too_large, "it holds more than the limit of 256 tiles"};
        if (rasters.emplace_back(open_one(zip + '/' + utf8(file), files))) continue;
        return scope.has_fault() ? scope.fault() : damaged(in_quotes(file) + " in it is damaged");
    }
    // Downloads come with previews.
    const auto is_picture = [](const Raster& raster) {
        std::array<double, 6> place{};
        return gdal().GDALGetGeoTransform(raster.get(), place.data()) != CE_None;
    };
    if (!std::ranges::all_of(rasters, is_picture)) std::erase_if(rasters, is_picture);
    return rasters;
}

/// From a copy of its text in memory, since GDAL does not know one with a byte-order mark.
Result<Raster> open_grid(const fs::path& file) {
    static std::atomic<unsigned> copies = 0;
    const std::string folder = "/vsimem/karst-" + std::to_string(++copies) + '/';
    const auto contents = std::make_shared<std::array<std::string, 2>>();
    const std::string stem = utf8(file.stem());
    const auto put = [&](const fs::path& from, const std::string& name,
                         std::string& content) -> Result<> {
        Result<std::string> bytes = read_file(from);
        const Result<std::string_view> text = bytes ? disk::as_text(*bytes) : bytes.error();
        if (!text) return text.error();
        content = std::move(bytes->erase(0, bytes->size() - text->size()));
        gdal().VSIFCloseL(gdal().VSIFileFromMemBuffer(
            (folder + name).c_str(), reinterpret_cast<GByte*>(content.data()), content.size(), 0));
        return {};
    };
    if (Result<> done = put(file, stem + ".asc", (*contents)[0]); !done) return done.error();
    for (const fs::path& side : side_files_of(file)) {
        if (lower_case_extension(side) == u8".prj")
            static_cast<void>(put(side, stem + ".prj", (*contents)[1]));
    }
    Raster raster = open_one(folder + stem + ".asc", {});
    void* const dataset = raster.get();
    return Raster(dataset,
                  [raster = std::move(raster), folder, contents](void* /*dataset*/) mutable {
                      raster.reset();
                      gdal().VSIRmdirRecursive(folder.c_str());
                  });
}

/// Tries it on one pixel of the value 1.
bool swaps_interlaced_bytes() {
    static std::array<GByte, 68> png = {
        137, 80,  78,  71, 13, 10, 26, 10,  0,   0,  0,  13, 73, 72,  68,  82,  0,
        0,   0,   1,   0,  0,  0,  1,  16,  0,   0,  0,  1,  29, 233, 119, 128, 0,
        0,   0,   11,  73, 68, 65, 84, 120, 156, 99, 96, 96, 4,  0,   0,   4,   0,
        2,   191, 122, 63, 74, 0,  0,  0,   0,   73, 69, 78, 68, 174, 66,  96,  130};
    const std::string name = "/vsimem/karst-interlaced.png";
    gdal().VSIFCloseL(gdal().VSIFileFromMemBuffer(name.c_str(), png.data(), png.size(), 0));
    const Raster raster = open_one(name, {});
    double value = 0;
    return raster &&
           gdal().GDALDatasetRasterIO(raster.get(), GF_Read, 0, 0, 1, 1, &value, 1, 1, GDT_Float64,
                                      1, nullptr, 0, 0, 0) == CE_None &&
           value != 1;
}

}  // namespace

bool has_bytes_swapped(const Raster& png) {
    constexpr std::size_t depth = 24, interlace = 28;
    std::array<char, interlace + 1> header{};
    const std::unique_ptr<VSILFILE, decltype(gdal().VSIFCloseL)> file(
        gdal().VSIFOpenL(gdal().GDALGetDescription(png.get()), "rb"), gdal().VSIFCloseL);
    if (!file || gdal().VSIFReadL(header.data(), header.size(), 1, file.get()) != 1 ||
        header[depth] != 16 || header[interlace] == 0)
        return false;
    static const bool swaps = swaps_interlaced_bytes();
    return swaps;
}

Result<std::vector<Raster>> open_rasters(const fs::path& file, const GdalScope& scope) {
    // GDAL reads a prefix of a relative name, such as GTIFF_DIR:, as an instruction.
    std::error_code failure;
    const fs::path whole = fs::absolute(file, failure);
    if (failure) return Error{ErrorCode::io, failure.message()};
    if (lower_case_extension(file) == u8".zip") return open_zipped("/vsizip/" + utf8(whole), scope);
    const Result<Raster> raster = lower_case_extension(file) == u8".asc"
                                      ? open_grid(whole)
                                      : open_one(utf8(whole), side_files_of(whole));
    if (!raster) return raster.error();
    if (scope.has_fault()) return scope.fault();
    return *raster ? std::vector{*raster} : std::vector<Raster>();
}

}  // namespace karst::formats
