#include "gdal.hpp"

#include <array>
#include <cstring>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "files.hpp"

namespace karst::formats {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 7> settings = {{
    {"GTIFF_USE_DEFER_STRILE_LOADING", "NO"},  // Or unlisted strips pass for sparse ones.
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},  // Or one that is cut off ends in grey.
    {"GTIFF_REPORT_COMPD_CS", "YES"},          // For the unit of heights.
    {"AAIGRID_DATATYPE", "Float64"},           // Or it is guessed from the numbers.
    {"GDAL_NUM_THREADS", "1"},                 // Others would lack these settings.
    {"GDAL_PNG_WHOLE_IMAGE_OPTIM", "NO"},      // It skips the checksums.
    {"GDAL_PNG_SINGLE_BLOCK", "NO"},           // So does this.
}};

Result<GdalCalls> open_library() {
#ifdef _WIN32
    const HMODULE library = LoadLibraryA(KARST_GDAL_NAME);
    const auto find = [&](const char* name) {
        return reinterpret_cast<void*>(GetProcAddress(library, name));
    };
#else
    void* const library = dlopen(KARST_GDAL_NAME, RTLD_LAZY | RTLD_LOCAL);
    const auto find = [&](const char* name) { return dlsym(library, name); };
#endif
    GdalCalls calls;
    bool is_whole = library != nullptr;
    const auto bind = [&]<class Function>(Function& function, const char* name) {
        function = is_whole ? reinterpret_cast<Function>(find(name)) : nullptr;
        is_whole = function != nullptr;
    };
#define KARST_BIND(name) bind(calls.name, #name);
    KARST_GDAL_CALLS(KARST_BIND)
#undef KARST_BIND
    if (!is_whole) return Error{ErrorCode::io, "it needs GDAL; install " KARST_GDAL_NAME};
    for (const auto add_driver :
         {calls.GDALRegister_AAIGrid, calls.GDALRegister_GTiff, calls.GDALRegister_JPEG,
          calls.GDALRegister_PNG, calls.GDALRegister_SRTMHGT})
        add_driver();
    return calls;
}

const Result<GdalCalls>& library() {
    static const Result<GdalCalls> calls = open_library();
    return calls;
}

}  // namespace

Result<> load_gdal() { return library() ? Result<>{} : library().error(); }

const GdalCalls& gdal() { return *library(); }

GdalScope::GdalScope() {
    gdal().CPLPushErrorHandlerEx(&note, this);
    for (const auto& [key, value] : settings) gdal().CPLSetThreadLocalConfigOption(key, value);
}

GdalScope::~GdalScope() {
    for (const auto& [key, value] : settings) gdal().CPLSetThreadLocalConfigOption(key, nullptr);
    gdal().CPLPopErrorHandler();
}

Error GdalScope::fault() const { return damaged("it is cut off or damaged (" + fault_ + ")"); }

void CPL_STDCALL GdalScope::note(CPLErr kind, CPLErrorNum /*number*/, const char* message) {
    std::string& fault = static_cast<GdalScope*>(gdal().CPLGetErrorHandlerUserData())->fault_;
    // libtiff only warns of a tag that lies past the file's end, and of too few strips or tiles.
    const auto says = [&](const char* words) { return std::strstr(message, words) != nullptr; };
    const bool is_fault =
        kind >= CE_Failure || says("IO error") || (says("Incorrect count") && says("Offsets"));
    if (is_fault && fault.empty()) fault = in_one_line(message);
}

}  // namespace karst::formats
