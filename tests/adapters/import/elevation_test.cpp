#include <cpl_string.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <fstream>

#include "adapters/import/heightmap_fixture.hpp"

namespace karst::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

/// A file for GDAL to write.
struct Dem {
    int columns = 2, rows = 2;
    std::vector<double> values = {1, 2, 3, 4};  ///< Band after band.
    GDALDataType type = GDT_Int16;
    std::optional<std::array<double, 6>> place = {{500000, 10, 0, 5000000, 0, -10}};
    const char* system = nullptr;
    const char* unit = "";
    double scale = 1, offset = 0;
    const char* driver = "GTiff";
    std::vector<const char*> settings;
};

struct Elevation : HeightmapFixture {
    Elevation() : HeightmapFixture(u8"höhe.tif") { GDALAllRegister(); }

    static void write(Dem dem, const std::string& name) {
        const int bands = static_cast<int>(dem.values.size()) / (dem.columns * dem.rows);
        GDALDatasetH source = GDALCreate(GDALGetDriverByName("MEM"), "", dem.columns, dem.rows,
                                         bands, dem.type, nullptr);
        ASSERT_EQ(
            GDALDatasetRasterIO(source, GF_Write, 0, 0, dem.columns, dem.rows, dem.values.data(),
                                dem.columns, dem.rows, GDT_Float64, bands, nullptr, 0, 0, 0),
            CE_None);
        if (dem.place) GDALSetGeoTransform(source, dem.place->data());
        if (dem.system != nullptr) {
            OGRSpatialReferenceH system = OSRNewSpatialReference(nullptr);
            OSRSetFromUserInput(system, dem.system);
            GDALSetSpatialRef(source, system);
            OSRRelease(system);
        }
        GDALRasterBandH band = GDALGetRasterBand(source, 1);
        if (*dem.unit != 0) GDALSetRasterUnitType(band, dem.unit);
        if (dem.scale != 1) GDALSetRasterScale(band, dem.scale);
        if (dem.offset != 0) GDALSetRasterOffset(band, dem.offset);
        dem.settings.push_back(nullptr);
        GDALClose(GDALCreateCopy(GDALGetDriverByName(dem.driver), name.c_str(), source, 0,
                                 dem.settings.data(), nullptr, nullptr));
        GDALClose(source);
    }

    fs::path at(const std::string& name) const { return folder.path() / name; }

    Result<HeightmapFile> written(const Dem& dem, const std::string& name = "a.tif") const {
        write(dem, at(name));
        return read_heightmap(at(name), options);
    }

    void expect_scale(const Dem& dem, TrueScale expected, const std::string& name = "a.tif") const {
        const TrueScale scale = must(written(dem, name)).true_scale.value();
        EXPECT_NEAR(scale.column, expected.column, 0.002 * expected.column);
        EXPECT_NEAR(scale.row, expected.row, 0.002 * expected.row);
        EXPECT_NEAR(scale.height, expected.height, 1e-9);
        EXPECT_NEAR(scale.turn, expected.turn, 1e-3);
    }

    void zip(const std::string& name, const std::string& member, const std::string& content) const {
        VSILFILE* out = VSIFOpenL(("/vsizip/" + at(name).string() + '/' + member).c_str(), "wb");
        VSIFWriteL(content.data(), 1, content.size(), out);
        VSIFCloseL(out);
    }

    static std::string srtm_tile() {
        return packed(grid_of<std::int16_t>(1201, 1201, [](int x, int y) { return x - y; }), true);
    }
};

TEST_F(Elevation, HasItsScaleAndOffsetApplied) {
    EXPECT_THAT(must(written({.values = {0, 10, 20, -32768}, .scale = 0.5, .offset = 500})).samples,
                ElementsAre(500, 505, 510, FloatNear(505, 5)));
}

TEST_F(Elevation, HasItsUnitsInMetres) {
    constexpr double foot = 1200.0 / 3937;
    const std::array<double, 6> new_york{1e6, 10, 0, 2e5, 0, -10};
    expect_scale({.place = new_york, .system = "EPSG:2263+6360"}, {10 * foot, 10 * foot, foot});
    expect_scale({.place = new_york, .system = "EPSG:2263", .unit = "ft"},
                 {10 * foot, 10 * foot, 0.3048});
    expect_scale({.unit = "centimetre"}, {10, 10, 0.01});
}

TEST_F(Elevation, HasTheGroundSpacingOfAnyProjection) {
    EXPECT_EQ(must(written({.system = "EPSG:32633"})).true_scale.value().column, 10);
    expect_scale({.place = {{0, 10, 0, 8362698, 0, -10}}, .system = "EPSG:3395"}, {5.012, 5.012});
    // Equirectangular at 60° north, and stereographic at the pole.
    expect_scale({.place = {{0, 10, 0, 6679169, 0, -10}}, .system = "EPSG:4087"}, {5.012, 10.008});
    expect_scale({.place = {{-10, 10, 0, 10, 0, -10}}, .system = "EPSG:3031"}, {10.28, 10.28});
}

TEST_F(Elevation, AProjectionThatShearsTheGroundIsRefused) {
    EXPECT_TRUE(written({.place = {{0, 10, 0, 5e6, 0, -10}}, .system = "ESRI:54008"}));
    EXPECT_TRUE(fails(written({.place = {{-5e6, 10, 0, 5e6, 0, -10}}, .system = "ESRI:54008"}),
                      ErrorCode::incompatible, "shears"));
}

TEST_F(Elevation, RunsFromTheNorthWestHoweverItIsStored) {
    for (const auto& [east, north, values] :
         {std::tuple(10.0, 10.0, std::vector<double>{3, 4, 1, 2}),
          {-10, -10, {2, 1, 4, 3}},
          {-10, 10, {4, 3, 2, 1}}}) {
        const HeightmapFile map =
            must(written({.values = values, .place = {{5e5, east, 0, 5e6, 0, north}}}));
        EXPECT_THAT(map.samples, ElementsAre(1, 2, 3, 4));
        EXPECT_EQ(map.true_scale.value().turn, 0);
    }
    expect_scale({.place = {{5e5, 8, 6, 5e6, 6, -8}}}, {10, 10, 1, 36.8699});
}

TEST_F(Elevation, TakesItsPlaceFromAWorldFile) {
    write_whole(at("a.tfw"), "30\r\n0\r\n0\r\n-20\r\n1000\r\n2000\r\n");
    expect_scale({.place = {}}, {30, 20});
    write_whole(at("b.pgw"), "5\n0\n0\n-5\n1000\n2000\n");
    expect_scale({.type = GDT_UInt16, .place = {}, .driver = "PNG"}, {5, 5}, "b.png");
}

TEST_F(Elevation, LoadsTwelveBitsHalfFloatsAndJpeg) {
    EXPECT_THAT(
        must(written({.values = {1, 2, 3, 4095}, .type = GDT_UInt16, .settings = {"NBITS=12"}}))
            .samples,
        ElementsAre(1, 2, 3, 4095));
    EXPECT_THAT(
        must(written({.values = {1, 2, 3, -0.5}, .type = GDT_Float32, .settings = {"NBITS=16"}}))
            .samples,
        ElementsAre(1, 2, 3, -0.5));
    const Dem photo{64,       64, grid_of<double>(64, 64, [](int x, int y) { return x + 2 * y; }),
                    GDT_Byte, {}, nullptr,
                    "",       1,  0,
                    "JPEG"};
    EXPECT_NEAR(must(written(photo, "a.JPG")).samples[64 * 10 + 20], 40, 2);
    const std::string jpeg = read_whole(at("a.JPG"));
    expect_refused(jpeg.substr(0, jpeg.size() - 60), ErrorCode::corrupt_data, "cut off");
}

TEST_F(Elevation, AnEsriGridLoadsAsItIsTyped) {
    file = at("grid.ASC");
    for (const std::string text :
         {"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 3\nNODATA_value -9\n1 1.5\n2 -9\n",
          "\xef\xbb\xbfNCOLS\t2\r\nNROWS\t2\r\nXLLCORNER\t0\r\nYLLCORNER\t0\r\nCELLSIZE\t3\r\nNODAT"
          "A_VALUE\t-9\r\n1\t1.5\r\n2\t-9"}) {
        const HeightmapFile map = must(read(text));
        EXPECT_THAT(map.samples, ElementsAre(1, 1.5, 2, FloatNear(1.5, 0.5)));
        EXPECT_EQ(map.voids, 1);
        EXPECT_EQ(map.true_scale.value().column, 3);
        expect_refused(text.substr(0, text.size() - 5), ErrorCode::corrupt_data, "cut off");
    }
    const HeightmapFile in_degrees =
        must(read("ncols 2\nnrows 2\nxllcorner 10\nyllcorner 60\ncellsize 0.001\n1 2\n3 4\n"));
    EXPECT_NEAR(in_degrees.true_scale.value().column, 55.8, 0.01);
}

TEST_F(Elevation, AnSrtmTileHasTheSpacingOfItsLatitudeZippedOrRenamed) {
    zip("tile.hgt.zip", "data/S61E010.hgt", srtm_tile());
    write_whole(at("s61e010.SRTMGL3.HGT"), srtm_tile());
    write_whole(at("srtm_S61E010.hgt"), srtm_tile());
    for (const char* name : {"tile.hgt.zip", "s61e010.SRTMGL3.HGT", "srtm_S61E010.hgt"}) {
        const HeightmapFile map = must(read_heightmap(at(name)));
        EXPECT_EQ(map.samples.at(1201 * 7 + 2), -5) << name;
        EXPECT_NEAR(map.true_scale.value().column, 45.797, 0.01);
        EXPECT_NEAR(map.true_scale.value().row, 92.85, 0.01);
    }
    const Crop south{.row = 1199, .columns = 2, .rows = 2};
    EXPECT_NEAR(must(read_heightmap(at("tile.hgt.zip"), {.crop = south})).true_scale.value().column,
                45.09, 0.01);
    file = at("cut.zip");
    expect_refused(read_whole(at("tile.hgt.zip")).substr(0, 2000), ErrorCode::corrupt_data,
                   "cut off");
}

TEST_F(Elevation, NeighbouringTilesAreOneMapInAnyOrder) {
    write({.values = {5, 6, 7, 8}, .place = {{500020, 10, 0, 5000000, 0, -10}}}, at("east.tif"));
    write({}, at("west.tif"));
    write({.place = {{500000, 10, 0, 4999980, 0, -10}}}, at("south.tif"));
    write({.place = {{500020, 5, 0, 5000000, 0, -5}}}, at("fine.tif"));
    const std::array both{at("east.tif"), at("west.tif")};
    EXPECT_THAT(must(read_heightmap_tiles(both)).samples, ElementsAre(1, 2, 5, 6, 3, 4, 7, 8));
    EXPECT_THAT(must(read_heightmap_tiles(both, {.crop = Crop{1, 0, 2, 2}})).samples,
                ElementsAre(2, 5, 4, 7));
    EXPECT_EQ(must(read_heightmap_tiles(std::array{at("south.tif"), both[0], both[1]})).voids, 4);
    EXPECT_TRUE(fails(read_heightmap_tiles(std::array{both[1], at("fine.tif")}),
                      ErrorCode::invalid_argument, "spacing"));
    write({}, at("quality.tif"));
    EXPECT_TRUE(fails(read_heightmap_tiles(std::array{both[1], at("quality.tif")}),
                      ErrorCode::invalid_argument, "\"quality.tif\" cover the same ground"));
    write({.place = {{7, 0.5, 0, 46, 0, -0.5}}, .system = "EPSG:4326"}, at("a.tif"));
    write({.place = {{8, 0.5, 0, 46, 0, -0.5}}, .system = "EPSG:4326", .driver = "AAIGrid"},
          at("b.asc"));
    EXPECT_EQ(must(read_heightmap_tiles(std::array{at("a.tif"), at("b.asc")})).columns, 4);

    write({.type = GDT_Byte, .place = {}, .driver = "PNG"}, at("preview.png"));
    for (const fs::path& tile : {both[0], both[1], at("preview.png")})
        zip("all.zip", tile.filename(), read_whole(tile));
    EXPECT_EQ(must(read_heightmap(at("all.zip"))).columns, 4);
}

TEST_F(Elevation, ACropOfAHugeFileOpens) {
    const std::array<const char*, 3> sparse{"TILED=YES", "SPARSE_OK=YES", nullptr};
    GDALDatasetH huge = GDALCreate(GDALGetDriverByName("GTiff"), file.c_str(), 100'000, 100'000, 1,
                                   GDT_Int16, sparse.data());
    std::array<float, 4> values{1, 2, 3, 4};
    ASSERT_EQ(GDALDatasetRasterIO(huge, GF_Write, 90'000, 70'000, 2, 2, values.data(), 2, 2,
                                  GDT_Float32, 1, nullptr, 0, 0, 0),
              CE_None);
    GDALClose(huge);
    EXPECT_TRUE(fails(read_heightmap(file), ErrorCode::too_large, "give a crop"));
    EXPECT_THAT(must(read_heightmap(file, {.crop = Crop{90'000, 70'000, 2, 2}})).samples,
                ElementsAre(1, 2, 3, 4));
}

TEST_F(Elevation, ColoursNeedAnEncodingUnlessTheyAreGreyOrRed) {
    const auto picture = [](std::vector<double> values) {
        return Dem{.values = std::move(values), .type = GDT_Byte, .place = {}, .driver = "PNG"};
    };
    EXPECT_THAT(
        must(written(picture({9, 90, 99, 200, 9, 90, 99, 201, 9, 90, 99, 200}), "a.png")).samples,
        ElementsAre(9, 90, 99, 200));
    EXPECT_THAT(must(written(picture({9, 90, 99, 200, 0, 0, 0, 0, 0, 0, 0, 0}), "a.png")).samples,
                ElementsAre(9, 90, 99, 200));
    const Dem tile = picture({1, 1, 2, 128, 134, 134, 0, 1, 160, 170, 0, 128});
    EXPECT_TRUE(fails(written(tile, "a.png"), ErrorCode::incompatible, "encoding"));
    options.encoding = ColourEncoding::red;
    EXPECT_THAT(must(written(tile, "a.png")).samples, ElementsAre(1, 1, 2, 128));
    options.encoding = ColourEncoding::terrain_rgb;
    EXPECT_THAT(must(written(tile, "a.png")).samples,
                ElementsAre(0, 1, FloatNear(3107.2F, 1e-3F), testing::_));
    options.encoding = ColourEncoding::terrarium;
    EXPECT_EQ(must(written(tile, "a.png")).samples[3], 1.5);
    EXPECT_TRUE(fails(written({}), ErrorCode::invalid_argument, "red, green and blue"));
}

TEST_F(Elevation, AFileThatNamesAnotherIsNotFollowed) {
    write({}, at("private.tif"));
    const std::string reference =
        "<VRTDataset rasterXSize='2' rasterYSize='2'><VRTRasterBand dataType='Int16' "
        "band='1'><SimpleSource><SourceFilename>" +
        at("private.tif").string() +
        "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>";
    expect_refused(reference, ErrorCode::corrupt_data, "not a PNG, JPEG, TIFF");
    zip("a.zip", "a.tif", reference);
    EXPECT_THAT(read_heightmap(at("a.zip")).error().message, HasSubstr("a.tif"));
    EXPECT_EQ(read_heightmap("GTIFF_DIR:1:" + at("private.tif").string()).error().code,
              ErrorCode::not_found);
}

}  // namespace
}  // namespace karst::test
