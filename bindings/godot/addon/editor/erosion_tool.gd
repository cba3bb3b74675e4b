@tool
extends RefCounted
## Erodes a whole terrain, a little in each frame. The result is one step of the editor's undo.

const Toolbar := preload("toolbar.gd")
const Stroke := preload("stroke.gd")
const MILLISECONDS_A_FRAME := 40

var _depth := Toolbar.number("Depth", 0.0, 100.0, 6.0, "m")
var _spacing := Toolbar.number("Spacing", 1.0, 500.0, 24.0, "m")
var _sediment := Toolbar.number("Sediment", 0.0, 1.0, 0.5, "")
var _angle := Toolbar.number("Angle", 5.0, 85.0, 40.0, "°")
var _seed := Toolbar.number("Seed", 0.0, 999.0, 0.0, "")
var _slumps := CheckBox.new()
var _button := Button.new()
var _progress := ProgressBar.new()
var _history: EditorUndoRedoManager
var _selected: Node
var _volume: KarstVolume
var _erosion: KarstErosion


func _init(toolbar: Toolbar, history: EditorUndoRedoManager) -> void:
	_history = history
	_seed.step = 1.0
	_slumps.text = "Slump"
	_slumps.tooltip_text = "Slopes that are steeper than the angle come down to it."
	_button.name = "KarstErode"
	_button.pressed.connect(_begin_or_cancel)
	_progress.custom_minimum_size.x = _depth.custom_minimum_size.x
	_progress.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	toolbar.add_settings(
		Toolbar.Tool.ERODE_ALL,
		[_depth, _spacing, _sediment, _slumps, _angle, _seed, _button, _progress]
	)
	_end()


## Call it when the tool or the selection changes. That cancels an erosion.
func start(selected: Node) -> void:
	_selected = selected
	_end()


## Call it each frame.
func work() -> void:
	if not _erosion:
		return
	if not is_instance_valid(_volume) or not _volume.get_world():
		_end()
		return
	var until := Time.get_ticks_msec() + MILLISECONDS_A_FRAME
	var reply := _erosion.step()
	while reply.get("more") and Time.get_ticks_msec() < until:
		reply = _erosion.step()
	_progress.ratio = _erosion.get_progress()
	if reply.get("more"):
		return
	if Stroke.is_ok(reply) and Stroke.is_ok(_volume.get_world().begin_record()):
		Stroke.is_ok(_volume.finish_erosion(_erosion))
		Stroke.commit(_volume.get_world(), _history, "Erode All")
	_end()


func _begin_or_cancel() -> void:
	if _erosion:
		_end()
		return
	_volume = _selected as KarstVolume if is_instance_valid(_selected) else null
	if not _volume:
		Stroke.warn("Select the terrain that is to be eroded.")
		return
	if not Stroke.may_change(_volume):
		return
	var options := {
		"depth": _depth.value,
		"spacing": _spacing.value,
		"sediment": _sediment.value,
		"seed": roundi(_seed.value),
	}
	if _slumps.button_pressed:
		options["angle"] = _angle.value
	var terrain := _volume as KarstTerrain
	if terrain and terrain.endless:
		options["region"] = terrain.global_transform * AABB(terrain.size / -2.0, terrain.size)
	var reply := _volume.begin_erosion(options)
	if Stroke.is_ok(reply):
		_erosion = reply["erosion"]
		_button.text = "Cancel"


func _end() -> void:
	_erosion = null
	_button.text = "Start"
	_progress.ratio = 0.0
