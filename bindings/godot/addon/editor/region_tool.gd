@tool
extends RefCounted
## Copies a box of ground, and pastes it. Each paste is one step of the editor's undo.

const Toolbar := preload("toolbar.gd")
const Stroke := preload("stroke.gd")
const Preview := preload("preview.gd")

var _below := Toolbar.number("Below", 0.0, 500.0, 8.0, "m")
var _above := Toolbar.number("Above", 0.0, 500.0, 16.0, "m")
var _lift := Toolbar.number("Lift", -500.0, 500.0, 0.0, "m")
var _mirror_x := CheckBox.new()
var _mirror_z := CheckBox.new()
var _parts := OptionButton.new()
var _save := Button.new()
var _open := Button.new()
var _files := EditorFileDialog.new()
var _toolbar: Toolbar
var _preview: Preview
var _history: EditorUndoRedoManager
var _copy: KarstRegionCopy
var _ghost: Mesh
## Metres from the ground that was dragged over up to the copy's centre.
var _rise: float
## The two ends of a drag, while there is one.
var _corners := PackedVector3Array()
var _world: KarstWorld
var _aim: Dictionary


func _init(toolbar: Toolbar, preview: Preview, history: EditorUndoRedoManager) -> void:
	_toolbar = toolbar
	_preview = preview
	_history = history
	_below.tooltip_text = "How far a copy reaches under the ends of the drag."
	_above.tooltip_text = "How far a copy reaches over the ends of the drag."
	_mirror_x.text = "Mirror X"
	_mirror_z.text = "Mirror Z"
	for words: String in ["Rock and air", "Rock only", "Air only"]:
		_parts.add_item(words)
	_save.text = "Save Stamp..."
	_save.disabled = true
	_save.pressed.connect(_ask_for_file.bind(EditorFileDialog.FILE_MODE_SAVE_FILE))
	_open.text = "Open Stamp..."
	_open.pressed.connect(_ask_for_file.bind(EditorFileDialog.FILE_MODE_OPEN_FILE))
	_files.name = "KarstStampFiles"
	_files.add_filter("*.stamp", "Karst stamp")
	_files.file_selected.connect(_use_file)
	_open.add_child(_files)
	toolbar.add_settings(
		Toolbar.Tool.REGION, [_mirror_x, _mirror_z, _parts, _lift, _below, _above, _save, _open]
	)


## Call it when the tool or the selection changes. The copy stays, also for another scene.
func start() -> void:
	_corners.clear()
	_aim = {}


## Whether the key is one of its own.
func take_key(key: Key) -> bool:
	match key:
		KEY_R:
			_toolbar.turn.value = wrapf(_toolbar.turn.value + 90.0, -180.0, 180.0)
		KEY_X:
			_mirror_x.button_pressed = not _mirror_x.button_pressed
		KEY_Z:
			_mirror_z.button_pressed = not _mirror_z.button_pressed
		_:
			return false
	_draw()
	return true


## Takes a move or the left button. The aim is empty while the mouse is off the ground.
func take_mouse(world: KarstWorld, event: InputEventMouse, aim: Dictionary) -> void:
	_world = world
	_aim = aim
	if not aim.is_empty() and not _corners.is_empty():
		_corners[1] = aim["point"]
	if event is InputEventMouseButton and not event.is_pressed():
		_end_drag()
	elif event is InputEventMouseButton and not aim.is_empty():
		var point: Vector3 = aim["point"]
		if _copy and not event.shift_pressed:
			_paste()
		else:
			_corners = [point, point]
	_draw()


func _box() -> AABB:
	var box := AABB(_corners[0], Vector3.ZERO).expand(_corners[1])
	box.position.y -= _below.value
	box.size.y += _below.value + _above.value
	return box


func _end_drag() -> void:
	if _corners.is_empty():
		return
	var box := _box()
	var ground := (_corners[0].y + _corners[1].y) / 2.0
	_corners.clear()
	if box.get_shortest_axis_size() < 0.1:
		Stroke.warn("Drag from one corner of the ground that is to be copied to the other.")
		return
	var reply := _world.copy_region(box)
	if Stroke.is_ok(reply):
		var copy: KarstRegionCopy = reply["copy"]
		_take(copy, box.get_center().y - ground)


func _take(copy: KarstRegionCopy, rise: float) -> void:
	_copy = copy
	_rise = rise
	_ghost = copy.surface().get("mesh")
	_lift.value = 0.0
	_save.disabled = false


func _centre() -> Vector3:
	var point: Vector3 = _aim["point"]
	return point + Vector3.UP * (_rise + _lift.value)


func _paste() -> void:
	var volume: Node = _aim["volume"]
	if not Stroke.may_change(volume) or not Stroke.is_ok(_world.begin_record()):
		return
	var options := {
		"turn": _toolbar.turn.value,
		"mirror_x": _mirror_x.button_pressed,
		"mirror_z": _mirror_z.button_pressed,
		"part": _parts.selected,
		"snaps": true,
	}
	Stroke.is_ok(_world.paste(_copy, _centre(), options))
	Stroke.commit(_world, _history, "Paste")


func _draw() -> void:
	_preview.hide()
	if not _corners.is_empty():
		var box := _box()
		_preview.show_lines(_world, Preview.box(box.size, Transform3D(Basis(), box.get_center())))
	elif _copy and not _aim.is_empty():
		var flips := Vector3.ONE
		flips.x = -1.0 if _mirror_x.button_pressed else 1.0
		flips.z = -1.0 if _mirror_z.button_pressed else 1.0
		var axes := Basis(Vector3.UP, deg_to_rad(_toolbar.turn.value)) * Basis.from_scale(flips)
		var place := Transform3D(axes, _centre())
		_preview.show_lines(_world, Preview.box(_copy.get_size(), place))
		if _ghost:
			_preview.show_ghost(_world, _ghost, place)


func _ask_for_file(mode: EditorFileDialog.FileMode) -> void:
	_files.file_mode = mode
	_files.popup_file_dialog()


func _use_file(path: String) -> void:
	if _files.file_mode == EditorFileDialog.FILE_MODE_SAVE_FILE:
		_write(path)
		return
	var copy := KarstRegionCopy.new()
	if Stroke.is_ok(copy.from_stamp(FileAccess.get_file_as_bytes(path))):
		# A stamp does not tell where the ground was, so it is taken to be as for a new copy.
		var share := _below.value / maxf(_below.value + _above.value, 0.1)
		_take(copy, copy.get_size().y * (0.5 - share))


func _write(path: String) -> void:
	var reply := _copy.to_stamp()
	if not Stroke.is_ok(reply):
		return
	var bytes: PackedByteArray = reply["bytes"]
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file or not file.store_buffer(bytes):
		Stroke.warn("Cannot write the stamp to %s." % path)
