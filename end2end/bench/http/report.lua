-- Ends wrk's output with one line of JSON.
function done(summary)
  local errors = summary.errors
  local broken = errors.connect + errors.read + errors.write
  print(string.format('{"answers":%d,"refused":%d,"broken":%d,"seconds":%f}',
    summary.requests, errors.status, broken, summary.duration / 1e6))
end
