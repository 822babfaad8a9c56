-- Drives headless Neovim with the set-up that docs/editors.md gives. Run it from the checkout: nvim --clean -l FILE

local PATIENCE_MS = 120000

local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
vim.cmd("filetype on")
for block in manual:gmatch("```lua\n(.-)```") do
  assert(load(block))()
end

local function eventually(name, holds)
  assert(vim.wait(PATIENCE_MS, holds, 50), "gave up on: " .. name)
  io.stdout:write("ok: " .. name .. "\n")
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function open(name)
  vim.cmd.edit("tests/e2e/editors/project/" .. name)
  eventually("the server attaches to " .. name, function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "polyshade" }) == 1
  end)
end

local function error_is_mended(line, column, wrong, right)
  eventually("'" .. wrong .. "' is an error", function()
    local found = errors()
    return #found == 1 and found[1].lnum == line - 1 and found[1].col == column - 1
  end)
  vim.api.nvim_buf_set_text(0, line - 1, column - 1, line - 1, column - 1 + #wrong, { right })
  eventually("'" .. right .. "' mends it", function()
    return #errors() == 0
  end)
end

local function hover_shows(line, column, text)
  vim.api.nvim_win_set_cursor(0, { line, column - 1 })
  vim.lsp.buf.hover()
  eventually("hover shows " .. text, function()
    return vim.b.lsp_floating_preview ~= nil and vim.api.nvim_win_is_valid(vim.b.lsp_floating_preview)
  end)
  local window = vim.b.lsp_floating_preview
  local shown = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), "\n")
  assert(shown:lower():find(text, 1, true), shown)
  assert(not shown:find("data:image", 1, true), "a terminal cannot show a plot:\n" .. shown)
  vim.api.nvim_win_close(window, true)
end

local function outline_shows(text)
  local names = ""
  vim.lsp.buf.document_symbol({
    on_list = function(list)
      names = vim.inspect(list.items)
    end,
  })
  eventually("the outline shows " .. text, function()
    return names:find(text, 1, true) ~= nil
  end)
end

local function is_highlighted(language)
  local root = vim.treesitter.get_parser(0, language):parse()[1]:root()
  assert(not root:has_error(), root:sexpr())
  local query = assert(vim.treesitter.query.get(language, "highlights"))
  assert(query:iter_captures(root, 0)(), "nothing is highlighted")
end

open("blur.frag")
error_is_mended(21, 22, "texle", "texel")
hover_shows(21, 14, "the mean of the texels")
outline_shows("for (int x")
is_highlighted("glsl")

open("slip.isl")
error_is_mended(1, 26, "m", "n")
open("tree.isl")
hover_shows(1, 17, "not empty when")
outline_shows("for (")
is_highlighted("isl")
