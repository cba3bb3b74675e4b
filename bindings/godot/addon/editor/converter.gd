@tool
extends Button
## Turns the selected MeshInstance3D into a KarstObject, as one step of undo.

## Voxels along the longest side of a new object.
const CELLS := 64

var _history: EditorUndoRedoManager


func _init(history: EditorUndoRedoManager = null) -> void:
	_history = history
	name = "KarstConverter"
	text = "Make Destructible"
	tooltip_text = "Replaces the mesh and its static body with a KarstObject."
	theme_type_variation = &"FlatButton"
	pressed.connect(_convert)
	EditorInterface.get_selection().selection_changed.connect(_show_if_usable)
	hide()


func _show_if_usable() -> void:
	visible = _selected() != null


func _selected() -> MeshInstance3D:
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	var node := nodes[0] as MeshInstance3D if nodes.size() == 1 else null
	var is_usable := node and node.mesh and node.owner == EditorInterface.get_edited_scene_root()
	return node if is_usable else null


func _convert() -> void:
	var original := _selected()
	var scene := original.owner
	var object := KarstObject.new()
	object.name = original.name
	object.mesh = original.mesh
	object.set(&"cells", CELLS)
	var materials: Array[Material] = []
	for i in original.mesh.get_surface_count():
		materials.append(original.get_active_material(i))
	object.surface_materials = materials

	_history.create_action("Make Destructible", UndoRedo.MERGE_DISABLE, scene, true)
	var worlds := scene.find_children("*", "KarstWorld")
	var world: Node = scene if scene is KarstWorld else worlds.pop_front()
	if not world:
		world = KarstWorld.new()
		world.name = "KarstWorld"
		_add(scene, world, scene)
	_add(world, object, scene)
	_history.add_do_property(object, &"global_transform", original.global_transform)
	for child in original.get_children():
		if child is not StaticBody3D and child.owner == scene:
			_move(child, object, scene)
	_remove(original, scene)
	_history.add_do_property(object, &"name", original.name)
	_history.commit_action()
	EditorInterface.edit_node(object)


# The steps of undo run backward.
func _add(parent: Node, node: Node, scene: Node) -> void:
	_history.add_do_method(parent, &"add_child", node, true)
	_history.add_do_property(node, &"owner", scene)
	_history.add_do_reference(node)
	_history.add_undo_method(parent, &"remove_child", node)


func _move(node: Node, to: Node, scene: Node) -> void:
	_history.add_do_method(node, &"reparent", to, false)
	_history.add_undo_property(node, &"owner", scene)
	_history.add_undo_method(node, &"reparent", node.get_parent(), false)


func _remove(node: Node, scene: Node) -> void:
	_history.add_do_method(node.get_parent(), &"remove_child", node)
	for owned in node.find_children("*", "", true, false):
		if owned.owner == scene and (owned is StaticBody3D or owned is CollisionShape3D):
			_history.add_undo_property(owned, &"owner", scene)
	_history.add_undo_property(node, &"owner", scene)
	_history.add_undo_method(node.get_parent(), &"move_child", node, node.get_index())
	_history.add_undo_method(node.get_parent(), &"add_child", node)
	_history.add_undo_reference(node)
