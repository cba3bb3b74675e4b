@tool
extends EditorPlugin
## Shows Karst's toolbar while a world or a volume is selected, and passes it the mouse.

const Toolbar := preload("toolbar.gd")
const Stroke := preload("stroke.gd")
const Preview := preload("preview.gd")
const Converter := preload("converter.gd")
const SplineTool := preload("spline_tool.gd")
const RegionTool := preload("region_tool.gd")
const ErosionTool := preload("erosion_tool.gd")
const FormulaInspector := preload("formula_inspector.gd")

var _toolbar: Toolbar
var _preview: Preview
var _converter: Converter
var _splines: SplineTool
var _regions: RegionTool
var _erosion: ErosionTool
var _inspector: FormulaInspector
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
	_splines = SplineTool.new(_toolbar, _preview, get_undo_redo())
	_regions = RegionTool.new(_toolbar, _preview, get_undo_redo())
	_erosion = ErosionTool.new(_toolbar, get_undo_redo())
	_toolbar.tool_changed.connect(_start_tool)
	_inspector = FormulaInspector.new()
	add_inspector_plugin(_inspector)


func _exit_tree() -> void:
	_end_stroke()
	remove_inspector_plugin(_inspector)
	_splines = null
	_regions = null
	_erosion = null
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
	if _world():
		_toolbar.show_choices_of(_selected)
	_start_tool()


func _make_visible(visible: bool) -> void:
	_toolbar.visible = visible


func _apply_changes() -> void:
	_end_stroke()


func _process(delta: float) -> void:
	_erosion.work()
	if _world() and _toolbar.tool == Toolbar.Tool.SPLINE:
		_splines.refresh()
	if not _stroke:
		return
	if not _world() or not Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_end_stroke()
		return
	var aim := _aim()
	_stroke.hold(aim, delta)
	_preview.show_at(_world(), _toolbar, aim, _stroke.start)


func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	if not _world() or _toolbar.tool in [Toolbar.Tool.SELECT, Toolbar.Tool.ERODE_ALL]:
		_preview.hide()
		return AFTER_GUI_INPUT_PASS
	var key := event as InputEventKey
	if key and key.pressed and not key.is_command_or_control_pressed() and _take_key(key.keycode):
		# Or the editor's own shortcut for the key would run too.
		get_viewport().set_input_as_handled()
		return AFTER_GUI_INPUT_STOP
	var mouse := event as InputEventMouse
	if not mouse:
		return AFTER_GUI_INPUT_PASS
	_camera = camera
	_mouse = mouse.position
	_is_inverted = mouse.shift_pressed
	var aim := _aim()
	var button := event as InputEventMouseButton
	if button and (button.button_index != MOUSE_BUTTON_LEFT or button.alt_pressed):
		return AFTER_GUI_INPUT_PASS
	match _toolbar.tool:
		Toolbar.Tool.SPLINE:
			_splines.take_mouse(camera, mouse, aim)
		Toolbar.Tool.REGION:
			_regions.take_mouse(_world(), mouse, aim)
		_:
			_brush(button, aim)
	return AFTER_GUI_INPUT_STOP if button else AFTER_GUI_INPUT_PASS


func _start_tool() -> void:
	_preview.hide()
	_splines.start(_selected as KarstTerrain if _world() else null)
	_regions.start()
	_erosion.start(_selected if _world() else null)


func _take_key(key: Key) -> bool:
	if _toolbar.tool == Toolbar.Tool.SPLINE and _splines.take_key(key):
		return true
	if _toolbar.tool == Toolbar.Tool.REGION and _regions.take_key(key):
		return true
	return _toolbar.take_key(key)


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


## The button is null for a move.
func _brush(button: InputEventMouseButton, aim: Dictionary) -> void:
	if not _stroke:
		_preview.show_at(_world(), _toolbar, aim, {})
	if not button:
		return
	_end_stroke()
	var volume: Node = aim.get("volume")
	if button.pressed and not aim.is_empty() and Stroke.may_change(volume):
		_stroke = Stroke.new(_world(), _toolbar, aim)


func _end_stroke() -> void:
	if _stroke and _world():
		_stroke.finish(_aim(), get_undo_redo())
	_stroke = null
