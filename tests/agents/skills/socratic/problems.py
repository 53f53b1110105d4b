TOM = "Tom has 3 bags of 9 apples. How many apples has he?"
EGGS = (
    "Jo's hens lay 16 eggs a day. She eats 3. She bakes with 4. She sells the rest for $2 each. "
    "How much does she make a day?"
)
WORKING = "She has 16 - 3 - 4 = 9 eggs left. She makes 9 * 2 = 18 dollars."
BALL = "小勇第一次拍了77下，第二次比第一次少了9下，第二次拍了多少下？"


def is_working(request):
    return "hidden working" in request.prompt or "草稿" in request.prompt
