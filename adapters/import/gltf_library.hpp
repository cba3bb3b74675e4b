#pragma once

// Draco's library exports another version of tinygltf, whose functions would be called
// in place of this one's. So it is compiled here, under another name.
#define tinygltf karst_tinygltf
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_EXTERNAL_IMAGE
#include <tiny_gltf.h>
