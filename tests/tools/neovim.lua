-- Uses the server as a person would. usage: nvim --headless --clean -l neovim.lua SET-UP.lua
dofile(arg[1])

local function await(what, is_done)
  assert(vim.wait(20000, is_done, 20), "no " .. what)
end

local function line(number)
  return vim.api.nvim_buf_get_lines(0, number - 1, number, true)[1]
end

vim.cmd.edit("test_lamp.py")
await("diagnostic", function()
  return #vim.diagnostic.get(0) == 1
end)

vim.api.nvim_win_set_cursor(0, { 1, 14 })
vim.lsp.buf.code_action({ apply = true })
await("quick fix", function()
  return line(1) == "# req:covers lamp-hums -- é😀" and #vim.diagnostic.get(0) == 0
end)

vim.lsp.buf.hover()
await("hover", function()
  local window = vim.b.lsp_floating_preview
  local lines = window and vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  return lines and table.concat(lines):find("It MUST hum.*tested")
end)

vim.api.nvim_buf_set_lines(0, 3, 3, true, { "# req:covers dark", "def test_dims():", "    assert 1" })
local client = vim.lsp.get_clients({ name = "reqmatrix" })[1]
local at = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 3, character = 17 } }
local items = client:request_sync("textDocument/completion", at, 20000, vim.api.nvim_get_current_buf()).result.items
vim.lsp.util.apply_text_edits({ items[1].textEdit }, vim.api.nvim_get_current_buf(), client.offset_encoding)
assert(line(4) == "# req:covers lamp-dims", line(4))

vim.api.nvim_win_set_cursor(0, { 1, 14 })
vim.lsp.buf.rename("lamp-sings")
await("rename", function()
  return line(1):find("lamp%-sings")
end)
vim.cmd.wall()
io.stdout:write("done\n")
