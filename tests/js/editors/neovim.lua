-- Uses each feature of `plan lsp` as a person would, on files with CRLF and with emoji before the cursor.
-- neovim.test.js makes the project, and starts Neovim with the settings from the manual.

local encoding = os.getenv("ENCODING")
vim.lsp.config("plan", { capabilities = { general = { positionEncodings = { encoding } } } })

local function same(got, wanted)
  assert(vim.deep_equal(got, wanted), "got " .. vim.inspect(got) .. ", not " .. vim.inspect(wanted))
end

local function eventually(what, condition)
  assert(vim.wait(10000, condition, 10), "waited in vain for " .. what)
end

local function open(path)
  vim.cmd.edit({ path, bang = not vim.bo.modified })
  eventually("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
  same(vim.lsp.get_clients({ bufnr = 0 })[1].offset_encoding, encoding)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

local function has(words, buffer)
  return text(buffer):find(words, 1, true) ~= nil
end

-- Puts the cursor on the last character of the first place that reads `words`.
local function go_to(words)
  vim.cmd("normal! gg0")
  assert(vim.fn.search("\\V" .. words, "ce") > 0, "there is no " .. words)
end

local function replace(old, new)
  go_to(old)
  local line = vim.api.nvim_get_current_line()
  vim.api.nvim_set_current_line((line:gsub(vim.pesc(old), (new:gsub("%%", "%%%%")), 1)))
end

local function ask(method, parameters)
  local all = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, encoding), parameters or {})
  local answer = assert(vim.lsp.get_clients({ bufnr = 0 })[1]:request_sync(method, all, 10000, vim.api.nvim_get_current_buf()))
  assert(not answer.err, vim.inspect(answer.err))
  return answer.result
end

local function pluck(list, key)
  return vim.tbl_map(function(entry) return entry[key] end, list or {})
end

local function problem(code, buffer)
  return vim.iter(vim.diagnostic.get(buffer or 0)):find(function(found) return found.code == code end)
end

local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == title end })
end

-- Completes after `typed`, takes the entry called `label`, and gives the whole list.
local function complete(typed, label)
  go_to(typed)
  local position = vim.lsp.util.make_position_params(0, encoding).position
  position.character = position.character + 1
  local items = ask("textDocument/completion", { position = position }).items
  local item = vim.iter(items):find(function(found) return found.label == label end)
  assert(item, label .. " is not among " .. vim.inspect(pluck(items, "label")))
  vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), encoding)
  return item
end

local ITEM = "plan/work/WORK-010-emoji.md"
open(ITEM)
local item = vim.api.nvim_get_current_buf()
same(vim.bo.fileformat, "dos")

-- A problem shows as it is typed, under the right bytes, and its quick fix mends it.
replace("WORK-002", "WORK-020")
eventually("a broken reference", function() return problem("broken-ref") end)
local found = problem("broken-ref")
same(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {}), { '{% ref "WORK-020" /%}' })
act("Change to WORK-002")
eventually("the fix", function() return has('😀é {% ref "WORK-002" /%}') and not problem("broken-ref") end)

-- Completion of ids, statuses and fields.
replace("WORK-002", "add a b")
same(complete("add a b", "WORK-002").detail, "Add a book to a list (ready)")
assert(has('😀é {% ref "WORK-002" /%}'), text())
replace('"ready"', '"re"')
same(complete('status="re', "review").detail, "active")
replace('status="review"', 'status="ready" prio')
same(complete("prio", "priority").textEdit.newText, 'priority="$1"')
replace(' priority="$1"', "")

-- Hover, hints and symbols.
go_to('ref "WORK-0')
same(ask("textDocument/hover").contents.value, "**WORK-002** Add a book to a list\n\nwork · ready · 0 of 2 criteria")
go_to('milestone="v1')
assert(ask("textDocument/hover").contents.value:find("%d of %d items"))
go_to('id="WORK-0')
assert(ask("textDocument/hover").contents.value:find("Waits for:\n- WORK-002 Add a book to a list (ready)", 1, true))
local hints = ask("textDocument/inlayHint", { range = { start = { line = 0, character = 0 }, ["end"] = { line = 99, character = 0 } } })
same(hints[#hints].label, "Add a book to a list")
local last_line = vim.api.nvim_buf_get_lines(0, hints[#hints].position.line, hints[#hints].position.line + 1, true)[1]
same(vim.str_byteindex(last_line, encoding, hints[#hints].position.character), #last_line)
local symbols = ask("textDocument/documentSymbol")
same({ symbols[1].name, pluck(symbols[1].children, "name") }, { "WORK-010 About WORK-010", { "[ ] 😀 It smiles" } })
same(pluck(ask("workspace/symbol", { query = "book add" }), "name"), { "WORK-002 Add a book to a list" })

-- A tick and a status change the buffer, and not the file.
go_to("smiles")
act("Tick “😀 It smiles”")
eventually("the tick", function() return has("- [x] 😀 It smiles") end)
act("Set WORK-010 to in-progress")
eventually("the status", function() return has('tags="😀" status="in-progress"') end)
assert(vim.fn.readblob(ITEM):find("- [ ] 😀 It smiles\r\n", 1, true))

-- Definition and references, from a plan and from code.
go_to('ref "WORK-0')
local places = vim.lsp.util.locations_to_items(ask("textDocument/references", { context = { includeDeclaration = false } }), encoding)
same(vim.tbl_map(function(it) return vim.fs.basename(it.filename) .. " " .. it.text:sub(it.col, it.end_col - 1) end, places),
  { "WORK-003-share-a-list.md WORK-002", "WORK-010-emoji.md WORK-002" })
open("src/main.rs")
go_to("WORK-0")
assert(ask("textDocument/hover").contents.value:find("Add a book", 1, true))
vim.lsp.buf.definition()
eventually("the definition", function() return vim.fn.expand("%:t") == "WORK-002-add-a-book-to-a-list.md" end)
same(vim.api.nvim_win_get_cursor(0), { 1, #'{% work id="' })

-- What is typed in one file shows in another.
replace('id="WORK-002"', 'id="WORK-099"')
eventually("a problem elsewhere", function() return problem("broken-ref", item) end)
replace('id="WORK-099"', 'id="WORK-002"')
eventually("its end", function() return not problem("broken-ref", item) end)

-- Renaming changes the id, the file's name, and the references in saved and unsaved files.
go_to('id="WORK-0')
vim.lsp.buf.rename("WORK-077")
eventually("the new name", function() return vim.fn.expand("%:t") == "WORK-077-add-a-book-to-a-list.md" end)
assert(has('😀é {% ref "WORK-077" /%}', item))
vim.cmd("wall")
local validation = vim.system({ "plan", "validate" }):wait()
assert(validation.code == 0, validation.stdout)
assert(vim.fn.readblob(ITEM):find('- [x] 😀 It smiles\r\n\r\n## Blocked by\r\n\r\n- 😀é {% ref "WORK-077" /%}\r\n', 1, true))

-- Another tool's format.
open(".kiro/specs/login/tasks.md")
go_to("ments: 1")
assert(ask("textDocument/hover").contents.value:find("hide the password", 1, true))
local refusal = vim.lsp.get_clients()[1]:request_sync("textDocument/prepareRename", vim.lsp.util.make_position_params(0, encoding), 10000)
assert(refusal.err.message:find("is a requirement", 1, true), vim.inspect(refusal))
act("Set login/1 to done")
eventually("the task's tick", function() return has("- [x] 1. Draw 😀") end)

-- Markdown that is no plan gets nothing.
open("README.md")
go_to("WORK-4")
for _, method in ipairs({ "completion", "hover", "documentSymbol", "inlayHint", "codeAction" }) do
  local range = vim.lsp.util.make_range_params(0, encoding).range
  same({ method, ask("textDocument/" .. method, { range = range, context = { diagnostics = {} } }) or {} }, { method, {} })
end
same(vim.diagnostic.get(0), {})

io.stdout:write("every step passed\n")
