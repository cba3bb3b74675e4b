#pragma once

#include <karst/fields.hpp>

#include "c/handles.hpp"

namespace karst::c_api {

void apply_settings(const FieldRef& def, const karst_setting* settings, std::size_t count);
void give_field(const FieldView& def, const char* path, karst_text_fn take, void* user);

VolumeDef volume_of(const karst_volume_def& def, bool is_interior = false);
ProtectedRegion region_of(const karst_protected_region& region);
MeshBudget budget_of(const karst_mesh_budget& budget);
DiggerDef digger_of(const karst_digger_def& def);
ToolRequest request_of(const karst_tool_request* given);
Edit edit_of(const karst_edit& edit);
/// The shapes go into `shapes`. It points to them, and to the text of `edit`.
karst_edit edit_for_c(const Edit& edit, std::vector<karst_shape>& shapes);
karst_finish finish_for_c(const Finish& finish);
void give_surface(const Surface& surface, karst_surface_fn take, void* user);

}  // namespace karst::c_api
