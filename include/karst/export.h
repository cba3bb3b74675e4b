#pragma once

// What a shared library exports. CMake defines KARST_SHARED for whoever links one.
#if !defined(KARST_SHARED)
#define KARST_API
#elif !defined(_WIN32)
#define KARST_API __attribute__((visibility("default")))
#elif defined(KARST_BUILDING)
#define KARST_API __declspec(dllexport)
#else
#define KARST_API __declspec(dllimport)
#endif
