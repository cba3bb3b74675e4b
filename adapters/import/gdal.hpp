#pragma once

#include <string>

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <karst/result.hpp>

// clang-format off
#define KARST_GDAL_CALLS(X) \
    X(CPLPopErrorHandler) X(CPLPushErrorHandlerEx) X(CPLGetErrorHandlerUserData) \
    X(CPLSetThreadLocalConfigOption) X(CSLDestroy) \
    X(GDALClose) X(GDALDatasetRasterIO) X(GDALFlushRasterCache) X(GDALGetBlockSize) \
    X(GDALGetColorEntry) X(GDALGetDataCoverageStatus) X(GDALGetDataTypeSizeBits) \
    X(GDALGetDatasetDriver) X(GDALGetDriverShortName) X(GDALGetGeoTransform) \
    X(GDALGetMetadataItem) X(GDALGetRasterBand) X(GDALGetRasterColorInterpretation) \
    X(GDALGetRasterColorTable) X(GDALGetRasterCount) X(GDALGetRasterDataType) \
    X(GDALGetRasterNoDataValue) X(GDALGetRasterOffset) X(GDALGetRasterScale) \
    X(GDALGetRasterUnitType) X(GDALGetRasterXSize) X(GDALGetRasterYSize) X(GDALGetSpatialRef) \
    X(GDALOpenEx) X(GDALRegister_AAIGrid) X(GDALRegister_GTiff) X(GDALRegister_JPEG) \
    X(GDALRegister_PNG) X(GDALRegister_SRTMHGT) \
    X(OCTDestroyCoordinateTransformation) X(OCTNewCoordinateTransformation) X(OCTTransform) \
    X(OSRCloneGeogCS) X(OSRGetAngularUnits) X(OSRGetInvFlattening) X(OSRGetLinearUnits) \
    X(OSRGetSemiMajor) X(OSRGetTargetLinearUnits) X(OSRIsCompound) X(OSRIsGeographic) \
    X(OSRIsProjected) X(OSRIsSameEx) X(OSRRelease) X(OSRSetAxisMappingStrategy) \
    X(GDALGetDescription) X(VSIFOpenL) X(VSIFReadL) \
    X(VSIFCloseL) X(VSIFileFromMemBuffer) X(VSIReadDirRecursive) X(VSIRmdirRecursive)
// clang-format on

namespace karst::formats {

/// GDAL's C functions. It brings a hundred libraries, which would slow the start of every program,
/// so it is loaded when it is first needed.
struct GdalCalls {
    // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define KARST_MEMBER(name) decltype(&::name) name = nullptr;
    KARST_GDAL_CALLS(KARST_MEMBER)
#undef KARST_MEMBER
};

Result<> load_gdal();
/// Once it is loaded.
const GdalCalls& gdal();

/// While it lives, GDAL has Karst's settings on this thread, and prints nothing.
class GdalScope {
public:
    GdalScope();
    GdalScope(const GdalScope&) = delete;
    GdalScope& operator=(const GdalScope&) = delete;
    ~GdalScope();

    bool has_fault() const { return !fault_.empty(); }
    void forget_fault() { fault_.clear(); }
    /// With GDAL's words for the first one.
    Error fault() const;

private:
    static void CPL_STDCALL note(CPLErr kind, CPLErrorNum number, const char* message);

    std::string fault_;
};

}  // namespace karst::formats
