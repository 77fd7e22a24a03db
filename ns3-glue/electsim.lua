-- Wireshark dissector for the frames in electsim's air.pcap.
--
--   wireshark -X lua_script:electsim.lua air.pcap
--
-- or copy this file into Wireshark's personal plug-in folder. bridge/internal/link/frame.go defines the format.

local electsim = Proto("electsim", "electsim link layer")

local VERSION = 1
local HELLO, RELIABLE, NUMBERED, CONFIRMATION = 0, 2, 4, 5
local types = { [0] = "hello", "broadcast", "reliable", "datagram", "numbered", "confirmation" }

local fields = electsim.fields
fields.from = ProtoField.uint32("electsim.from", "From node")
fields.to = ProtoField.uint32("electsim.to", "To node")
fields.version = ProtoField.uint8("electsim.version", "Version", base.DEC, nil, 0xf0)
fields.fragmented = ProtoField.bool("electsim.fragmented", "Fragmented", 8, nil, 0x08)
fields.type = ProtoField.uint8("electsim.type", "Type", base.DEC, types, 0x07)
fields.epoch = ProtoField.uint32("electsim.epoch", "Link epoch")
fields.sequence = ProtoField.uint8("electsim.sequence", "Sequence number")
fields.serial = ProtoField.uint32("electsim.serial", "Serial number")
fields.body = ProtoField.uint32("electsim.body", "Body number")
fields.piece = ProtoField.uint32("electsim.piece", "Piece")
fields.pieces = ProtoField.uint32("electsim.pieces", "Pieces")
fields.hears = ProtoField.uint32("electsim.hears", "Hears node")
fields.kind = ProtoField.uint8("electsim.kind", "Message kind")
fields.data = ProtoField.bytes("electsim.data", "Data")

electsim.prefs.kinds = Pref.string("Message kinds", "",
    "The algorithm's kinds with commas between, in the order of the log's first line")

local function kind_name(index)
    local names = {}
    for name in electsim.prefs.kinds:gmatch("[^,%s]+") do
        table.insert(names, name)
    end
    return names[index + 1] or "kind " .. index
end

-- A reader walks through a frame, adding each field that it passes to a tree.
local Reader = {}
Reader.__index = Reader

function Reader:more()
    return self.offset < self.buffer:len()
end

function Reader:byte(field)
    local range = self.buffer(self.offset, 1)
    self.offset = self.offset + 1
    self.tree:add(field, range)
    return range:uint()
end

function Reader:varint(field, tree)
    local first, value, weight = self.offset, 0, 1
    repeat
        local byte = self.buffer(self.offset, 1):uint()
        value, weight, self.offset = value + byte % 128 * weight, weight * 128, self.offset + 1
    until byte < 128
    return value, (tree or self.tree):add(field, self.buffer(first, self.offset - first), value)
end

function Reader:rest(field)
    if self:more() then
        self.tree:add(field, self.buffer(self.offset))
    end
end

local function read_hello(reader)
    local nodes = {}
    while reader:more() do
        local node, item = reader:varint(fields.hears)
        reader:varint(fields.epoch, item)
        table.insert(nodes, node)
    end
    return "hears " .. (#nodes > 0 and table.concat(nodes, " ") or "nobody")
end

local function read_body(reader, frame_type, fragmented)
    local words, piece = {}, 0
    if fragmented then
        reader:varint(fields.body)
        piece = reader:varint(fields.piece)
        table.insert(words, "piece " .. piece + 1 .. " of " .. reader:varint(fields.pieces))
    end
    if frame_type == CONFIRMATION then
        return "arrived"
    end
    if frame_type == HELLO and not fragmented then
        return read_hello(reader)
    end
    if frame_type ~= HELLO and piece == 0 then
        table.insert(words, 1, kind_name(reader:byte(fields.kind)))
    end
    reader:rest(fields.data)
    return table.concat(words, ", ")
end

-- ns-3 numbers addresses from 1, in the order of the nodes.
local function add_node(tree, field, address)
    if not address or address.range:range(0, 1):uint() ~= 0 then
        return "all"
    end
    local node = address.range:range(2, 4):uint() - 1
    tree:add(field, node):set_generated()
    return tostring(node)
end

local transmitter, receiver = Field.new("wlan.ta"), Field.new("wlan.ra")

function electsim.dissector(buffer, packet, root)
    local tree = root:add(electsim, buffer())
    local route = add_node(tree, fields.from, transmitter()) .. " > " .. add_node(tree, fields.to, receiver())
    local reader = setmetatable({ buffer = buffer, offset = 0, tree = tree }, Reader)
    local first = reader:byte(fields.version)
    packet.cols.protocol = "electsim"
    if math.floor(first / 16) ~= VERSION then
        packet.cols.info = route .. " in a version that this dissector does not know"
        return
    end
    local frame_type = first % 8
    tree:add(fields.fragmented, buffer(0, 1))
    tree:add(fields.type, buffer(0, 1))
    if frame_type == RELIABLE then
        reader:varint(fields.epoch)
        reader:byte(fields.sequence)
    elseif frame_type == NUMBERED or frame_type == CONFIRMATION then
        reader:varint(fields.serial)
    end
    packet.cols.info = route .. " " .. (types[frame_type] or "unknown") .. ": " .. read_body(reader, frame_type, first % 16 >= 8)
end

DissectorTable.get("ethertype"):add(0x88b5, electsim)
-- Routed frames travel in UDP. "From" and "to" are then the ends of one hop.
DissectorTable.get("udp.port"):add(0x88b5, electsim)
