# Simplified Chinese, written by a language model. `en.ftl` is the original.

verbatim = { $text }
and-more = { $listed }，另有 { $more } 项
lines =
    { $first }
    { $rest }

## What each verdict stands for.

accepted = 通过
wrong-answer = 答案错误
time-limit-exceeded = 超时
memory-limit-exceeded = 内存超限
output-limit-exceeded = 输出超限
run-time-error = 运行错误
compile-error = 编译错误
judge-error = 评测系统错误
nothing-handed-in = 未提交
not-run = 未运行

## A file whose encoding had to be guessed.

guessed-encoding = { $file } 不是 UTF-8 编码，已按 { $encoding } 读取；{ $reader ->
        [staff] 可用 --encoding 另行指定
       *[student] 保存为 UTF-8 可避免误读
    }
problems-case = 题目的测试点 { $case }
answer-to-case = 测试点 { $case } 的答案

## How a run failed, before its output was judged.

ended-with-code = 退出码 { $code }
ended-by-signal = 因信号终止：{ $signal ->
        [SIGSEGV] SIGSEGV（非法访问内存）
        [SIGABRT] SIGABRT（程序中止或断言失败）
        [SIGFPE] SIGFPE（除以零）
        [SIGBUS] SIGBUS（非法访问内存）
        [SIGILL] SIGILL（非法指令，常见原因是函数缺少 return）
       *[other] { $signal }
    }
huge-allocation = 一次申请的内存超过了整台机器的内存
out-of-memory = 需要的内存超过 { $mib } MiB
too-much-output = 输出超过 { $mib } MiB
too-many-files = 写入的文件太多或太大
too-many-tasks = 启动的进程或同时运行的线程超过 { $limit } 个
hidden-process = 启动了沙箱无法监视的进程
too-much-cpu = CPU 时间超过 { $seconds } 秒
waited-for-disk = 等待磁盘超过 { $seconds } 秒
idled = 休眠或等待输入超过 { $seconds } 秒
uncaught = { $ending }：{ $exception }
no-output-file = 没有写出文件 { $file }
flooded = 发送的内容太多，交互器来不及处理
left-the-interactor = 交互器还在等待时程序就结束了

## A failure, with what the sandbox denied the program.

sockets-refused = { $failure }（沙箱禁止使用套接字）
shared-memory-refused = { $failure }（沙箱禁止使用共享内存和信号量，而 `multiprocessing` 需要它们）
special-files-refused = { $failure }（沙箱禁止创建链接、命名管道和设备文件）
processes-refused = { $failure }（这台机器上的沙箱禁止创建新进程，也禁止使用套接字和共享内存）
other-denial = { $failure }（沙箱禁止使用套接字、共享内存和工作目录以外的文件）

## Why work was turned down without being judged.

needs-a-program = 本题需要提交程序，而不是答案文件
answer-too-large = 文件超过 1 GiB 的上限
does-not-compile = 无法通过编译

## What is wrong with an output.

mismatch = 第 { $line } 行：应为 { $expected }，实际为 { $found }
output-ends-early = 第 { $line } 行：应为 { $expected }，但输出已经结束
output-goes-on = 第 { $line } 行：输出应当结束，却还有 { $found }
without-prompts = { $fault }（已去掉提示语）；请试着只输出答案
rejected-without-reason = 未通过，没有给出原因

## Why a problem does not take a source.

only-these-languages = 本题只接受 { $languages }
forbidden-name = { $file } 第 { $line } 行使用了本题禁止的 { $name }
source-too-large = 源代码超过本题 { $kib } KiB 的上限

## Why a file is not graded.

link = 这是一个链接
not-a-plain-file = 这不是普通文件
unreadable = 评测系统无法读取
leaves-its-folder = 它的路径指向所在文件夹之外
password = 它有密码保护
damaged = 压缩包已损坏
closed-archive = 无法打开这种压缩包，请改用 zip、7z 或 tar.gz
nested-too-deep = 压缩包最多只展开 3 层
past-archive-limit = 超过了每位学生的压缩包 256 MiB、20,000 个文件的上限
past-source-limit = 超过了每份提交的源代码 8 MiB、300 个文件的上限
past-data-limit = 超出了每个项目的数据文件上限（16 MiB、300 个文件）
nobodys = 从文件名看不出是哪位学生的作业
backup = 这是隐藏文件或备份文件
library = 这是存放已安装的库或编译产物的文件夹
earlier-attempt = 它来自 { $time } 的较早一次提交
replaced = 之后又上传了同名文件
no-problem = 文件名和所在文件夹都没有对应的题目
other-problem = 它属于题目 { $problem }，本次不评测该题
not-work = 它既不是程序，也不是答案文件
no-case = 文件名没有对应的测试点
not-used = 被评测的程序没有用到它
spare = 只有被评测的程序需要它时才会使用
passed-over = 本题评测的是另一个文件

## Which files were graded, and why a person must check that.

not-called = 本题的驱动程序不会用到 { $file }；请对照题目检查文件名和函数名
runs-when-imported = { $file } 在函数之外读入或输出，干扰了本题的驱动程序；请删除这些代码，或在 Python 中把它们放到 `if __name__ == "__main__":` 之下
change-discarded = { $file } 已被修改，但评测时被本题自带的同名文件替换
graded-instead = 评测了 { $graded }，没有评测 { $others }
toss-up = 无法确定应评测 { $graded } 还是 { $other }，目前评测的是前者
may-be-meant = 评测了 { $graded }，但你想提交的也许是 { $other }
answers-may-be-meant = 评测了 { $graded }，但你想提交的也许是 { $answer } 等答案文件
left-out = 没有使用 { $file }：{ $reason }
misfiled = { $file } 放在本题的文件夹里，文件名却是另一道题的
nothing-graded = 已提交但未评测：{ $files }
file-with-reason = { $file }（{ $reason }）

## The frame of a student's note.

scored-by-hand = 人工评分：{ $score }。
points-added = 加分：{ $points }。
points-taken = 扣分：{ $points }。
late-penalty = 迟交扣分（{ $percent }%）：{ $points }。
lateness-excused = 迟交已获豁免。
file-chosen = 评测的文件由老师指定。
teachers-comment = 评语：{ $comment }
from-your-teacher = 老师的说明
group-line = 子任务 { $group }：{ $score }
group-lost = { $line }，因为测试点 { $case } 未通过
in-brief = { $problem }：{ $score }，{ $verdict }。
conversation-title = 交互过程（> 表示你的程序的输出）：
usage-line = 用时 { $milliseconds } 毫秒（CPU），内存 { $mib } MiB。
late-name = { $name } (迟交)
total = 总分：{ $score }
total-unknown = 总分：尚未确定
score-out-of = { $score } / { $maximum }
verdict-with-meaning = { $verdict }（{ $meaning }）
headline = { $verdict }：{ $score }
case-line = 测试点 { $case }：{ $verdict }
cases-line = 测试点 { $cases }（共 { $count } 个）：{ $verdict }
cases-passed = 共 { $all } 个测试点，通过了 { $passed } 个。
example-title = 你的程序在下面这个小输入上的结果是 { $verdict }：
try-the-example = 下一步：用下面的小输入运行你的程序，一步一步跟踪，找到出错的地方。
mend-the-first-error = 下一步：先改正下面的第一个错误，再重新编译。后面的错误往往是第一个引起的。
look-for-slowness = 下一步：检查有没有死循环，或者被反复计算的内容。
try-edge-cases = 下一步：对照题目检查输出格式，再试试题目允许的最小和最大的输入。
not-your-fault = 评测系统未能评测这份作业。这不是你的错，也不会因此扣分。
score-line = 得分：{ $score }
teacher-will-grade = 你的作业已收到，但无法自动评测。老师会查看。
teacher-will-confirm = 老师会核对评测的文件是否正确。
why-reviewed = 原因：{ $cause }
graded-file = 文件：{ $file }
likely-mistake = 可能的错误（{ $mistake }）：{ $advice }
compiler-said = 编译器的信息：
hint = 提示：{ $hint }
input-title = 输入：
answer-title = 正确答案：
output-title = 你的输出：
standard-error-title = 标准错误输出：
ungraded-title = 未评测的文件：

## Paths through a maze

in-maze = 第 { $number } 个迷宫：{ $fault }
in-path = 第 { $number } 条路径：{ $fault }
path-expected = 第 { $line } 行：应为{ $wanted }，实际为 { $found }
wanted-number = { $of }
wanted-letters = 移动序列（由字母 { $letters } 组成）
wanted-words = 移动序列（{ $words }）
wanted-cell = 形如 { $example } 的格子
wanted-join = 格子之间的 { $join }
wanted-grid-cell = { $at } 处的 { $cell } 或标记
nothing-more = 输出的结尾
spaced-moves = 移动序列必须连续写出，中间不能有空格
two-paths = 输出的移动序列和格子序列不是同一条路径
no-path-exists = 不存在路径，所以答案是 { $answer }，而不是 { $found }
path-exists = 输出说没有路径，但其实有一条 { $steps } 步的路径
wrong-start = 路径从 { $first } 开始，但起点是 { $start }
not-a-start = 路径从 { $first } 开始，那里不是起点
start-is-wall = 起点 { $at } 是墙
start-is-barred = 路径从 { $at } 开始，但危险或代价上限使它在那里就结束了
jump = 第 { $number } 步从 { $from } 跳到了不相邻的 { $to }
bad-move = 第 { $number } 步（{ $name }）{ $fault }
leaves-maze = 在 { $at } 处走出了迷宫
into-wall = 在 { $at } 处撞墙
visits-again = 再次经过了 { $at }
locked-door = 还没拿到钥匙 { $key } 就进入了 { $at } 处的门 { $door }
into-hazard = 到达 { $at } 太晚：危险在时刻 { $time } 就到了那里
no-breaks-left = 在 { $at } 处多破了一堵墙
no-extra-left = 超过了特殊移动的次数上限
no-turns-left = 超过了转弯的次数上限
past-max-cost = 使路径的代价超过了上限 { $most }
stuck = 无法离开数字为 0 的格子 { $at }
wrong-end = 路径走了 { $steps } 步后停在 { $at }，但终点是 { $goal }
not-a-goal = 路径走了 { $steps } 步后停在 { $at }，那里不是终点
past-a-goal = 路径到达终点 { $at } 之后还在继续
key-not-collected = 路径结束时还没有拿到钥匙 { $key }
too-many-steps = 路径超过了 { $most } 步
not-shortest = 这是一条 { $steps } 步的合法路径，但最短路径只有 { $shortest } 步
not-cheapest = 这是一条代价为 { $cost } 的合法路径，但最小代价是 { $cheapest }
not-first = 这是一条{ $kind ->
        [shortest] 最短
       *[valid] 合法
    }路径，但不是按 { $order } 顺序的第一条：第 { $number } 步是 { $theirs }，而 { $right } 更靠前
not-the-first-start = 路径正确，但还有一条从更靠前的起点 { $start } 出发的路径
marks-do-not-join = 标记的格子没有连成从起点到终点的路径
marks-off-path = { $at } 被标记了，但路径不需要经过它
wrong-number = 输出的{ $of }是 { $said }，但所输出路径的实际值是 { $actual }
wrong-path-count = 输出说有 { $said } 条路径，实际有 { $actual } 条
wrong-figure = 输出了 { $said }，正确的是 { $actual }
of-steps = 步数
of-cells = 格子数
of-cost = 代价
of-paths = 路径数
of-other = 答案
listed-before = 第 { $number } 条路径重复了
out-of-place = 所有路径都已列出，但按 { $order } 的顺序，第 { $number } 条的位置不对
path-missing = 共有 { $all } 条路径，只列出了 { $listed } 条；漏掉的一条是 { $missing }

legend-wall = 墙
legend-breakable = 可以破坏的墙
legend-start = 起点
legend-goal = 终点
legend-hazard = 危险
legend-key = 钥匙
legend-door = 门
legend-portal = 传送门

## Advice on mistakes in mazes

dfs-for-bfs = 深度优先搜索给出的是最先找到的路径，不一定最短。请用队列，按距离从近到远搜索。
off-by-one = 你的数字差了 1。路径上的格子数比步数多 1，请确认题目要的是哪一个，以及编号从几开始。
wrong-order = 你的搜索没有问题，但尝试方向的顺序和题目要求的不同。
right-down-only = 你的搜索只向右和向下走。为了绕过墙，路径也可能需要向左或向上。
missing-direction = 你的搜索漏了一个方向。请数一数方向数组里有几项，并检查有没有重复的。
swapped-axes = 行和列弄反了。请检查读入尺寸、读入坐标和输出时，哪个在前。
ignores-no-path = 有路径时你的答案都是对的。无法到达终点时，请按题目的要求输出。
never-unmarks = 回溯之后格子仍然带着标记，其他路径就不能再经过它。请在返回时清除标记。
start-not-marked = 你的路径可能再次经过起点。请在搜索开始前把起点标记为已访问。
reversed-path = 你的路径是对的，但输出的顺序反了。从终点倒推之后，请把序列反转。
wrong-neighbours = 相邻格子的定义不对。请确认题目中只有角相接的格子算不算相邻。
ignores-walled-end = 起点或终点本身可能是墙，这时没有路径。请在搜索前检查这两个格子。
ignores-costs = 你统计的是步数，但每一步的代价不同。请像 Dijkstra 算法那样，总是从目前代价最小的格子继续。
bfs-for-dijkstra = 你的搜索保留了最先到达格子的路径，但步数更多的路径代价可能更小。请像 Dijkstra 算法那样，总是从目前代价最小的格子继续。
start-cost = 你的总和正好差了起点上的数字。请确认题目是否把起点计算在内。
visited-without-state = 你每个格子只访问一次，但到达时的状态也很重要。标记已访问时，请连同钥匙、朝向或剩余次数一起记录。
wrong-budget = 你的上限差了 1。请确认题目说的是“不超过”还是“少于”。
ignores-doors = 你没有钥匙也穿过了门。只有拿到对应的钥匙才能进门。
ignores-portals = 你的传送门和题目描述的不一样。请确认踏上传送门是否会立即传送。
ignores-hazard = 你避开了危险最初所在的格子，但它会蔓延。请先算出它到达每个格子的时间。
hazard-tie = 你和危险同时进入了一个格子。你必须比它更早到达。
unreached-hazard = 你避开了危险永远到不了的格子。请把每个格子的时间初始化为一个很大的数，而不是 0 或 -1。
first-end-only = 起点、终点或危险源可能有多个，而你只用了第一个。请一开始就把它们全部放入队列，到达任何一个终点即可停止。
first-maze-only = 你只回答了输入中的第一个迷宫。请把读入、搜索和输出放进循环，处理所有迷宫。
ignores-walls = 你的搜索会穿墙。进入格子之前请先检查它；注意字符要和 '1' 比较，而不是和数字 1 比较。
inverted-walls = 你把墙当成了空地，把空地当成了墙。请对照题目确认每个字符的含义。
unreachable-edge = 你的搜索从不进入最外侧的某一行或某一列。判断格子是否在迷宫内时，条件应为：0 <= 行号 且 行号 < 行数。
negative-index = 你的搜索越过上边或左边之后，从另一侧回到了迷宫，因为负数下标是从末尾数起的。请检查行号和列号不小于 0。
opposite-letters = 你的路径是对的，但有些移动用了相反方向的字母。向下走行号变大，向右走列号变大。
state-not-reset = 每个迷宫单独输入时你都能答对，但跟在别的迷宫后面就错了。请在处理每个迷宫之前清空标记、队列和计数器，并确认上一个迷宫已经全部读完。
slow-on-maze = 使你的程序超时的最小迷宫是 { $rows } x { $cols }、{ $kind ->
        [open] 几乎没有墙
       *[walled] 墙很多
    }的迷宫。

## The picture of a maze.

the-maze = 迷宫
this-path = 你的路径
right-path = 一条正确的路径
part-shown = 共 { $rows } x { $cols }，图中是第 { $top } 至 { $bottom } 行、第 { $left } 至 { $right } 列
first-column = 列号从 { $left } 开始
layer-shown = 第 { $layer } 层
fault-mark = 出错的位置
leap-mark = 路径经过的格子

## Causes of failure on any problem, and the crashing line.

extra-text = 你的答案是对的，但同时输出了提示语或标签等多余文字。输出由程序自动比对，请只输出题目要求的内容，删掉“请输入……”之类的语句。
letter-case = 你的输出只有字母大小写不对。请完全按照题目中的写法输出每个单词。
exit-code = 你的输出是对的，但程序结束时的退出码表示出错。C 和 C++ 请写 `int main`，并以 `return 0;` 结束。任何语言调用 `exit` 时都只能传入 0。
waits-for-key = 程序输出答案后还在等待按键。评测时没有人按键，所以程序崩溃了。请删掉最后那次读入，以及“按回车键”之类的提示。
opens-files = 你的程序打开了文件 { $file }，但本题不使用文件。请删掉打开文件的语句，从标准输入（键盘）读入，向标准输出（屏幕）输出。
opens-other-files = 你的程序打开了文件 { $file }，但本题使用的是 { $wanted }。请严格照此书写文件名，前面不要加文件夹。
windows-only = 你的程序使用了只有 Windows 才有的 { $name }，而评测在 Linux 上进行。请删掉它，以及暂停或清屏的代码。C 和 C++ 中请用 `scanf` 代替 `scanf_s`，用 `fgets` 代替 `gets_s`，用 `long long` 代替 `__int64`。
endless-recursion = 即使输入很小，某个函数也会不停地调用自己。请给它加上不再递归、直接返回的条件，并确认每次调用都更接近这个条件。搜索时，要先把当前位置标记为已访问，再继续搜索。
deep-recursion = 某个函数递归的层数太深，栈空间不够用。请先确认递归总能结束；如果能，请改用循环加队列或自己的栈。Python 中也可以用 `sys.setrecursionlimit` 提高层数上限。
explains-some = { $advice }这不能解释所有未通过的测试点，请再找找其他错误。
also-crashes = { $advice }这不能解释所有未通过的测试点：你的程序还会崩溃，这也需要修复。
crash-line = { $file } 第 { $line } 行
crash-somewhere = 你的程序
crash-cause =
    { $fault ->
        [reads-outside] { $place }读取时超出了数组的范围。使用下标前请先检查，并确认数组对最大的输入也够用。
        [writes-outside] { $place }写入时超出了数组的范围。请检查下标，并把数组开到对最大的输入也够用。C 字符串需要比其长度多一个位置。
        [bad-index] { $place }使用的下标超出了数组、列表或字符串的范围。下标从 0 到长度减 1。使用前请先检查下标，并确认数组足够大。
        [empty-container] { $place }在已经没有元素时仍然取元素。取之前请先确认队列、栈或输入中还有内容。
        [missing-key] { $place }查找了不存在的键。请先检查键是否存在，或先为它存入一个值。
        [no-value] { $place }使用了不存在的值（null、None 或 undefined）。请找到这个值的来源，并处理没有值的情况。
        [bad-pointer] { $place }访问了不属于自己的内存。请检查该处的下标和指针，并确认 `scanf` 的每个数值变量前都有 `&`。
        [freed-memory] { $place }使用或释放了已经失效的内存。每块内存只在最后一次使用后释放一次，不要保留指向局部变量或会增长的 vector 内部的指针。
        [divides-by-zero] { $place }发生了除以零。使用 / 或 % 之前请先检查除数。
        [bad-number] { $place }把不是单个数字的文本当作数字读取。请对照题目的输入格式，逐行检查读入方式。
        [wrong-count] { $place }得到的值的个数与变量的个数不一致。请数一数两边的个数，并对照题目的输入格式。
        [end-of-input] { $place }在输入结束后仍继续读入。请只读取题目给出的行数。
        [missing-file] { $place }打开了不存在的文件。请按题目要求的方式读入。
        [missing-module] { $place }导入了评测机上没有的模块。请使用标准库，并提交自己写的所有文件。
        [unknown-name] { $place }使用了还没有值的名字。请检查拼写，并在使用前先赋值。
        [wrong-type] { $place }对某个值做了其类型不允许的操作。请检查该处每个值的类型；读入的内容在转换之前都是文本。
        [missing-return] { $place }的函数没有返回值就结束了。请保证函数的每个分支都有 `return`。
        [failed-assertion] { $place }的断言不成立。请找出其条件为假的原因。
        [stack-overflow] { $place }的函数调用层层嵌套，耗尽了栈空间。请检查递归何时结束。
       *[unknown] { $place }发生了崩溃。请在自己的电脑上运行，并输出崩溃前用到的各个值。
    }
