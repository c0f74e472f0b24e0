"""Exercises for lesson 06."""

from rugbylab.lessons.exercise import Exercise

first_return = Exercise(
    answer=4 * 0.9**3,
    praise="The try is three plays later, so it is discounted three times.",
    hint="Count the steps from play 1 to play 4, and multiply by 0.9 once for each.",
    slips={
        "That discounts four times. A play's own reward isn't discounted.": 4 * 0.9**4,
        "That discounts once. Do it once for each step back.": 4 * 0.9,
        "The try was unconverted, so its reward is 4.": 6 * 0.9**3,
        "That is the return of play 4, or of any play without a discount.": 4,
    },
)

middle_value = Exercise(
    answer=(3 * 6 + 4) / 6,
    praise="Six visits, each counted once, whether or not its set scored.",
    hint="Add the returns of all the plays in the middle, and divide by their number.",
    slips={
        "That counts each set once. Count every visit.": 10 / 3,
        "The plays that led to nothing are visits too.": 22 / 4,
        "That is the total. Divide by the number of visits.": 22,
        "That averages the rewards. Average the returns.": 0,
    },
)

returns_function = Exercise(
    answer=[2.5, 3, 2, 4],
    praise="Working backwards means that each return needs only the one after it.",
    hint="Add the play's own reward to discount times the next play's return.",
    slips={
        "You have left out the discount.": [7, 6, 4, 4],
        "Discount what comes later, but not the play's own reward.": [1.5, 2, 2, 4],
        "Use the next play's return, not just its reward.": [2, 2, 2, 4],
        "Add the play's own reward too.": [0.5, 1, 2, 4],
    },
    read=lambda function: function([1.0, 2.0, 0.0, 4.0], 0.5),
)

back_value = Exercise(
    answer=1.2,
    praise="Nobody scores from the back. All of its value comes from where it leads.",
    hint="Write V = 0.5 × V + 0.4 × 1.5, and bring both Vs to one side.",
    slips={
        "The ball may also stay at the back, and try again from there.": 0.6,
        "That is its value before the change.": 0.9,
        "From the back the ball moves to the middle, worth 1.5, not the front.": 2.4,
    },
)

tackles = Exercise(
    answer=0.8,
    praise="Same place, same team, and far less to hope for.",
    hint="Fit EPV-9, call values_by_tackle(), and look at the row for zone 5.",
    slips={
        "That is the value on the first tackle. Take the sixth from it.": 1.068,
        "Subtract the other way round: the first tackle is worth more.": -0.8,
        "That is the value of the zone over all tackles.": 0.737,
    },
    tolerance=0.011,
)

claim = Exercise(
    answer="b",
    praise="It is an average over many plays, and it claims no more than that.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "A value is in points. It isn't a chance, and most sets score nothing.": "a",
        "Teams weren't sent to the middle at random, and the defence would adapt. A "
        "value describes what happened.": "c",
        "An unvisited zone has no value at all, which is not the same as 0.": "d",
    },
)
