@tool
extends EditorPlugin
## Shows Karst's toolbar while a world or a volume is selected, and passes it the mouse.

const Toolbar := preload("toolbar.gd")
const Stroke := preload("stroke.gd")
const Preview := preload("preview.gd")
const Converter := preload("converter.gd")

var _toolbar: Toolbar
var _preview: Preview
var _converter: Converter
var _selected: Node3D
var _stroke: Stroke
## Where the mouse last was.
var _camera: Camera3D
var _mouse: Vector2
var _is_inverted: bool


func _enter_tree() -> void:
	_toolbar = Toolbar.new()
	_toolbar.hide()
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_BOTTOM, _toolbar)
	_converter = Converter.new(get_undo_redo())
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _converter)
	_preview = Preview.new()


func _exit_tree() -> void:
	_end_stroke()
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_BOTTOM, _toolbar)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _converter)
	_toolbar.free()
	_converter.free()
	_preview = null


func _handles(object: Object) -> bool:
	return object is KarstWorld or object is KarstVolume


func _edit(object: Object) -> void:
	_end_stroke()
	_selected = object as Node3D
	_preview.hide()
	if _world():
		_toolbar.show_choices_of(_selected)


func _make_visible(visible: bool) -> void:
	_toolbar.visible = visible


func _apply_changes() -> void:
	_end_stroke()


func _process(delta: float) -> void:
	if not _stroke:
		return
	if not _world() or not Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_end_stroke()
		return
	var aim := _aim()
	_stroke.hold(aim, delta)
	_preview.show_at(_world(), _toolbar, aim, _stroke.start)


func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	if not _world() or _toolbar.tool == Toolbar.Tool.SELECT:
		_preview.hide()
		return AFTER_GUI_INPUT_PASS
	var key := event as InputEventKey
	if key and key.pressed and _toolbar.take_key(key.keycode):
		return AFTER_GUI_INPUT_STOP
	var mouse := event as InputEventMouse
	if not mouse:
		return AFTER_GUI_INPUT_PASS
	_camera = camera
	_mouse = mouse.position
	_is_inverted = mouse.shift_pressed
	var aim := _aim()
	if not _stroke:
		_preview.show_at(_world(), _toolbar, aim, {})
	var button := event as InputEventMouseButton
	if not button or button.button_index != MOUSE_BUTTON_LEFT or button.alt_pressed:
		return AFTER_GUI_INPUT_PASS
	_end_stroke()
	if button.pressed and not aim.is_empty():
		_begin_stroke(aim)
	return AFTER_GUI_INPUT_STOP


func _world() -> KarstWorld:
	if not is_instance_valid(_selected) or not _selected.is_inside_tree():
		return null
	var volume := _selected as KarstVolume
	return volume.get_world() if volume else _selected as KarstWorld


## As from KarstWorld.ray, with "inverted"; empty on a miss. Tiles are also aimed at in the air.
func _aim() -> Dictionary:
	var origin := _camera.project_ray_origin(_mouse)
	var direction := _camera.project_ray_normal(_mouse)
	var aim := _world().ray(origin, direction, _camera.far)
	if _toolbar.tool == Toolbar.Tool.TILES and not aim.get("hit") and _selected is KarstTerrain:
		var level := Plane(_selected.global_basis.y.normalized(), _selected.global_position)
		var point: Variant = level.intersects_ray(origin, direction)
		aim = {"hit": point != null, "point": point, "normal": level.normal, "volume": _selected}
	aim["inverted"] = _is_inverted
	return aim if aim.get("hit") else {}


func _begin_stroke(aim: Dictionary) -> void:
	var volume: Node = aim["volume"]
	if volume and volume.owner != EditorInterface.get_edited_scene_root():
		Stroke.warn("%s belongs to another scene. Open that to sculpt it." % volume.name)
		return
	_stroke = Stroke.new(_world(), _toolbar, aim)


func _end_stroke() -> void:
	if _stroke and _world():
		_stroke.finish(_aim(), get_undo_redo())
	_stroke = null
