-- Arguments: SECONDS SEED IDS..., where each IDS is the JSON array of one batch.
-- 1,000 readers take turns. Each page view has a random name and sends 10 batches, so none is a repeat.
require("report")
local ffi = require("ffi")
ffi.cdef("typedef struct { long s; int us; int pad; } moment; int gettimeofday(moment *, void *);")

local READERS, BATCHES = 1000, 10
local moment = ffi.new("moment")
local views, lists, sent, deadline = {}, {}, 0, nil

local function now()
  ffi.C.gettimeofday(moment, nil)
  return tonumber(moment.s) + moment.us / 1e6
end

function init(args)
  deadline = now() + tonumber(args[1])
  math.randomseed(tonumber(args[2]))
  lists = { unpack(args, 3) }
end

function request()
  -- Past the deadline nothing is sent, so every batch is answered before wrk stops and the counts can be compared.
  if now() > deadline then return "" end
  local reader = sent % READERS
  local seq = (math.floor(sent / READERS) + reader) % BATCHES
  sent = sent + 1
  if seq == 0 or not views[reader] then
    views[reader] = string.format("%08x%08x", math.random(0, 0xffffffff), math.random(0, 0xffffffff))
  end
  local ids = lists[(reader + seq) % #lists + 1]
  return wrk.format("POST", nil, nil, string.format('{"view":"%s","seq":%d,"ids":%s}', views[reader], seq, ids))
end
