#pragma once

#include "editor/scene_item.hpp"

// The names of a level that all of the editor's window uses.
namespace karst::sandbox::edit {

using editor::Document;
using editor::free_name;
using editor::Keys;
using editor::Level;
using editor::list_things;
using editor::Place;
using editor::SceneItem;
using editor::text_at;
using editor::Things;
using editor::tidy;

}  // namespace karst::sandbox::edit
